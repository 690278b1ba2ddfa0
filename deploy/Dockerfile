# From the project's root: docker build -f deploy/Dockerfile -t meridian:0.1.0 .

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dunchecked -Djars-only -Dmaven.test.skip --projects cli --also-make package

# The command line, and simulated sensors.
FROM eclipse-temurin:17-jre AS tools
COPY --from=build /src/cli/target/quick/meridian.jar /opt/meridian/
COPY deploy/simulate /usr/local/bin/
RUN printf '#!/bin/sh\nexec java -jar /opt/meridian/meridian.jar "$@"\n' >/usr/local/bin/meridian \
    && chmod +x /usr/local/bin/meridian
USER nobody

# Flink with the job, for the JobManager and the TaskManagers alike. Jars of plug-ins go in usrlib too.
FROM flink:2.2.1-java17 AS job
USER root
RUN install -d -o flink -g flink /var/lib/meridian
COPY --from=build /src/job/target/quick/meridian-job.jar /opt/flink/usrlib/
COPY deploy/start-job /usr/local/bin/
USER flink
