// The replies of /api/, as analyzers/capacity_json.cc and cli/page_api.cc write them. For the type checker only.
declare const Chart: any;

type Amounts = Record<string, number>;
type Content = Node|string;

interface Tenant {
  name: string;
  namespaces: string[];
  requests: Amounts;
  accelerators: Amounts;
  pending: Amounts;
  quota: Amounts;
  partialQuota: string[];
  hourlyCost: number;
}

interface Terms {
  cpu: Amounts;
  memory: Amounts;
}

interface WorkerNode {
  name: string;
  pool: string;
  schedulable: boolean;
  allocatable: Amounts;
  requests: Amounts;
  accelerator?: {type: string, resource: string, stranded: number};
  overcommit: Terms&{metric: string};
  labels: number[];
}

interface WorkerDetails {
  labels: Record<string, string>;
  overcommit: Terms&{metric: string, source: string, measuredAt: number, zones: (Terms&{name: string})[]};
}

interface Pool {
  name: string;
  nodes: number;
  accelerators: Record<string, {allocatable: number, requests: number}>;
  load: {percent: number, resource: string, used: number, limit: number, againstLimits: boolean};
  thresholds: {warning: number, critical: number};
  severity: string;
  launchable: {instanceType: string, nodes: number|null, allocatable: Amounts, accelerator: string, devices: number}|
      null;
}

interface LargestJob {
  accelerator: string;
  node: string|null;
  devices: number;
  cpu: number;
  memory: number;
}

interface Report {
  resources: string[];
  allocatable: Amounts;
  requests: Amounts;
  accelerators: Record<string, {allocatable: number, requests: number, resource: string, stranded: number}>;
  reclaimable: {batch: Amounts, mid: Amounts};
  largestJobs: LargestJob[];
  cost: {hourly: number, idle: number, unpricedNodes: number, pricesDates: string[]};
  allNodes: number;
  tenants: Tenant[];
  pools: Pool[];
  nodes: WorkerNode[];
  labels: [string, number][];
  status: {live: boolean, loaded: boolean, stale: string[], forbidden: string[]};
}

interface Finding {
  analyzer: string;
  subject: string;
  severity: string;
  message: string;
  fix?: string;
}

interface PoolExplanation {
  pool: string;
  verdict: string;
  usable: boolean;
  instanceType: string;
  reasons: string[];
  fix: string;
  hourlyCost: number|null;
}

interface Explanation {
  kind: string;
  namespace: string;
  name: string;
  verdict: string;
  allowed: boolean;
  requests: Amounts;
  findings: {rule: string, action: string, message: string, fix: string}[];
  pools: PoolExplanation[];
}

interface Denial {
  at: number;
  kind: string;
  namespace: string;
  name: string;
  rule: string;
  message: string;
  fix: string;
}

interface Column<Row> {
  title: string;
  cell: (row: Row) => Content | Content[];
  order?: (row: Row) => string | number;
  style?: 'number'|'prose'|'gauge';
}
