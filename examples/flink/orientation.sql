-- Each robot's mean orientation for each hour, and how far that is from level and facing north.
-- From this folder: sql-client.sh --jar /opt/meridian/lib/meridian-sql.jar --file orientation.sql
SET 'sql-client.execution.result-mode' = 'tableau';

CREATE TEMPORARY FUNCTION estimate AS 'io.meridian.sql.EstimateFunction';
CREATE TEMPORARY FUNCTION distance AS 'io.meridian.sql.DistanceFunction';

CREATE TEMPORARY TABLE readings (
  robot STRING,
  ts TIMESTAMP(3),
  qw DOUBLE,
  qx DOUBLE,
  qy DOUBLE,
  qz DOUBLE,
  WATERMARK FOR ts AS ts - INTERVAL '1' MINUTE
) WITH (
  'connector' = 'filesystem',
  'path' = 'orientations.csv',
  'format' = 'csv'
);

SELECT
  robot,
  window_start,
  e.n,
  e.last_reject.kind AS last_reject,
  ROUND(DEGREES(distance('{manifold: so3, as: wxyz}', e.point, ARRAY[1, 0, 0, 0])), 1) AS degrees_off
FROM (
  SELECT robot, window_start, estimate('{task: mean, manifold: so3, as: wxyz}', ARRAY[qw, qx, qy, qz]) AS e
  FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)
  GROUP BY robot, window_start, window_end
);
