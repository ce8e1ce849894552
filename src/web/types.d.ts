// The parts of the API's replies that the page reads, and what its modules pass to each other.

export type Scalar = string | number | boolean | null;
export type Params = Record<string, unknown>;
export type Query = Record<string, Scalar | undefined>;
export type NodeId = string | number;

export interface Parameter {
  name: string;
  type: string;
  description: string;
  default?: Scalar;
  minimum?: number | null;
  maximum?: number | null;
  choices?: string[];
  advanced?: boolean;
}

export interface Algorithm {
  name: string;
  description: string;
  params: Parameter[];
}

export interface Setting {
  name: string;
  algorithm: string;
  params: Params;
}

export interface Sample extends Algorithm {
  credit: string | null;
  settings: Setting[];
}

export interface Graph {
  id: string;
  nodes: number;
  edges: number;
  weighted: boolean;
  attributes: string[];
  warnings?: { message: string }[];
}

export interface JobRequest {
  graph_id: string;
  algorithm: string;
  params: Params;
  name?: string;
  truth?: string;
}

export interface Job {
  id: string;
  name: string | null;
  status: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  progress: number;
  algorithm: string;
  graph_id: string;
  params: Params;
  created_at: string;
  timings: { compute_s: number | null };
  summary: Summary | null;
  warnings: { message: string }[];
  error: { detail: string } | null;
  links: Record<string, string>;
}

export interface Summary {
  nodes: number;
  edges: number;
  communities: number;
  modularity: number | null;
  nmi: number | null;
  truth_attribute: string | null;
  level?: number | null;
  critical_gain?: number | null;
}

export type SolvedJob = Job & { summary: Summary };

export interface Community {
  community: number;
  size: number;
  density: number;
  conductance: number | null;
  top_nodes: NodeId[];
  truth: Scalar;
}

export interface Edge {
  source: NodeId;
  target: NodeId;
  reliability?: number;
  reliability_reverse?: number;
  kept?: boolean;
  cut_step?: number | null;
}

export interface Frame {
  step: number;
  time: number;
  opinions: number[];
  actions: number[];
}

export interface Rows {
  partition: { node: NodeId; community: number };
  communities: Community;
  community_links: { source: number; target: number; weight: number };
  edges: Edge;
  histogram: { from: number; to: number; edges: number };
  memberships: { node: NodeId; community: number; share: number };
  levels: { level: number; communities: number; modularity: number | null };
  series: Record<"tau" | "communities" | "modularity" | "nmi" | "step" | "entropy", number>;
  trajectory: Frame;
}

export type Tables = { [Name in keyof Rows]: Rows[Name][] };

export type ExportedNode = { id: NodeId; community: number } & Record<string, Scalar>;

export interface Network {
  nodes: ExportedNode[];
  links: Edge[];
}

/** What is on show. All of it is in the URL's fragment. */
export type Address = Partial<Record<"job" | "tau" | "level" | "community" | "node", string>>;

/** A job, as cut by an address. It has either a network or the links of a map. */
export interface Result {
  job: SolvedJob;
  graph: Graph;
  address: Address;
  communityCount: number;
  communities: Community[];
  network?: Network;
  opened?: Community;
  links: Tables["community_links"];
  memberships: Tables["memberships"];
}

/** A circle in the picture: a node, or on a map a community. */
export interface Mark {
  key: string;
  label: string;
  community: number;
  radius: number;
  slices: { colour: string; share: number }[];
  ring?: { colour: string; differs: boolean };
  facts: string[];
}

export type TieStyle = "inside" | "between" | "weak" | "tense";

/** A line between two marks, which are given by position. */
export interface Tie {
  source: number;
  target: number;
  style: TieStyle;
}

export interface Scene {
  /** Scenes with the same key have the same marks, and share a layout. */
  key: string;
  isMap: boolean;
  marks: Mark[];
  ties: Tie[];
  /** The community that stands out. */
  focus?: number;
  /** Pairs of a class for the symbol and its meaning. */
  legend: [string, string][];
  caption: string;
}

export interface Point {
  x: number;
  y: number;
}

declare global {
  const d3: typeof import("d3-array") &
    typeof import("d3-color") &
    typeof import("d3-force") &
    typeof import("d3-interpolate") &
    typeof import("d3-selection") &
    typeof import("d3-zoom");
}
