// The server's answers, as the class DashboardApi writes them. Only the type checker reads this file.

/** Numbers, nested to any depth. */
export type Point = number | Point[];

export interface Incident {
  kind?: string;
  since_n?: number;
  since?: number | null;
  channels?: number[];
  channel_names?: string[];
}

/** An estimate, as it stands in the topic. */
export interface Fields {
  task?: string;
  manifold?: string;
  as?: string;
  status?: string;
  warning?: string;
  n?: number;
  rejected?: number;
  t?: number | null;
  point?: Point[] | null;
  spread?: number;
  step?: number;
  accuracy?: number;
  balanced_accuracy?: number;
  chance?: number;
  tested?: number;
  alarm?: boolean;
  variances?: number[];
  weights?: number[];
  labels?: string[];
  deviations?: Point[];
  mode?: number;
  armed?: boolean;
  incident?: Incident | null;
}

export type Truth = { point: Point[] | null; error: number | null; remark: string | null };
export type Estimate = { offset: number; fields: Fields; truth: Truth | null };
export type Line = {
  name: string;
  task: string;
  manifold: string;
  status: string;
  n: number;
  rejected: number;
  alarm: boolean;
  incident: boolean;
};
export type Page = { total: number; alarms: number; matching: number; partial: boolean; lines: Line[] };
export type Rejects = { kind: string; count: number; model: string; reason: string; record: string };
export type Score = {
  n: number;
  distance: number | null;
  threshold: number | null;
  alarm: boolean;
};

export interface Answers {
  overview: { source: string; reading: string; loading: boolean; models: Page; rejects: Rejects[] };
  detail: { exists: boolean; estimate: Estimate | null; rejects: Rejects[] };
  past: Estimate[];
  scores: { scores: Score[]; cursor: Record<string, number> };
}
