/** The parts of the API's answers that the pages use. Numeric times are in nanoseconds. */
declare namespace Api {
  type Counts = Record<string, number>;
  type Texts = Record<string, string>;

  interface Status {
    AclEnabled: boolean;
    Region: string;
    Time: string;
    Index: number;
    HasLeader: boolean;
    JournalProblem: string;
    Servers: Server[] | null;
  }
  interface Server { Name: string; Address: string; Datacenter: string; Version: string; Alive: boolean; Leader: boolean }
  interface Token { Name: string; Type: string; AccessorID: string; SecretID: string }

  interface GroupSummary { Queued: number; Starting: number; Running: number; Complete: number; Failed: number; Lost: number; Unknown: number }
  interface JobSummary { Summary: Record<string, GroupSummary> }
  interface JobCommon {
    ID: string;
    Namespace: string;
    Name: string;
    ParentID: string;
    Type: string;
    Priority: number;
    NodePool: string;
    Status: string;
    Stop: boolean;
    SubmitTime: number;
    ModifyIndex: number;
  }
  interface JobRow extends JobCommon { Periodic: boolean; ParameterizedJob: boolean; JobSummary: JobSummary; CreateIndex: number }
  interface Job extends JobCommon {
    Version: number;
    JobModifyIndex: number;
    Stable: boolean;
    Dispatched: boolean;
    Periodic: object | null;
    ParameterizedJob: object | null;
    TaskGroups: Group[];
  }
  interface Group { Name: string; Count: number; Scaling: { Enabled: boolean } | null; Tasks: { Name: string; Driver: string }[] }
  interface Versions { Versions: Job[]; Diffs: Diff[] | null }
  interface Submission { Source: string; Variables: string; VariableFlags: Texts | null }
  interface Diff {
    Type: string;
    Name?: string;
    ID?: string;
    Annotations?: string[] | null;
    Fields: FieldDiff[] | null;
    Objects: Diff[] | null;
    TaskGroups?: Diff[] | null;
    Tasks?: Diff[] | null;
  }
  interface FieldDiff { Type: string; Name: string; Old: string; New: string; Annotations: string[] | null }
  interface Plan {
    JobModifyIndex: number;
    Warnings: string;
    Diff: Diff;
    FailedTGAllocs: Record<string, PlacementFailure> | null;
    Annotations: { DesiredTGUpdates: Record<string, Counts> };
  }
  interface PlacementFailure {
    NodesEvaluated: number;
    CoalescedFailures: number;
    ConstraintFiltered: Counts | null;
    DimensionExhausted: Counts | null;
  }
  interface Deployment {
    ID: string;
    Namespace: string;
    JobID: string;
    JobVersion: number;
    Status: string;
    StatusDescription: string;
    CreateIndex: number;
    ModifyIndex: number;
    ModifyTime: number;
    TaskGroups: Record<string, GroupRollout>;
  }
  interface GroupRollout {
    Promoted: boolean;
    AutoPromote: boolean;
    DesiredTotal: number;
    DesiredCanaries: number;
    PlacedAllocs: number;
    HealthyAllocs: number;
    UnhealthyAllocs: number;
  }

  interface AllocationCommon {
    ID: string;
    Name: string;
    Namespace: string;
    JobID: string;
    NodeID: string;
    NodeName: string;
    ClientStatus: string;
    DesiredStatus: string;
    CreateTime: number;
  }
  interface AllocationRow extends AllocationCommon { JobVersion: number; Healthy: boolean | null; Replaced: boolean; CPU: number; MemoryMB: number }
  interface Allocation extends AllocationCommon {
    Job: Job;
    ModifyIndex: number;
    PreviousAllocation: string;
    NextAllocation: string;
    DeploymentStatus: { Canary: boolean; Healthy: boolean | null } | null;
    TaskStates: Record<string, TaskState> | null;
    Resources: { CPU: number; MemoryMB: number };
    AllocatedResources: { Shared: { Ports: { Label: string; HostIP: string; Value: number }[] | null } };
  }
  interface TaskState { State: string; Failed: boolean; Restarts: number; Events: TaskEvent[] | null }
  interface TaskEvent { Type: string; Time: number; DisplayMessage: string; FailsTask: boolean }
  interface Usage { Timestamp: number; ResourceUsage: { CpuStats: { TotalTicks: number }; MemoryStats: { RSS: number; Usage: number } } }

  interface Amounts { Cpu: { CpuShares: number }; Memory: { MemoryMB: number } }
  interface NodeRow {
    ID: string;
    Name: string;
    Datacenter: string;
    NodePool: string;
    NodeClass: string;
    Status: string;
    Drain: boolean;
    SchedulingEligibility: string;
    ModifyIndex: number;
    NodeResources: Amounts;
    ReservedResources: Amounts;
    Drivers: Record<string, { Detected: boolean; Healthy: boolean }>;
  }
  interface Node extends NodeRow {
    HTTPAddr: string;
    Attributes: Texts;
    Meta: Texts;
    DrainStrategy: { ForceDeadline: string | null; Deadline: number } | null;
  }

  interface Check { Node: string; Name: string; Status: string; Output: string; ServiceName: string }
  interface Instance { Node: { Node: string; Address: string }; Service: { ID: string; Address: string; Port: number; Tags: string[] }; Checks: Check[] }
  interface JobServices { Namespace: string; Services: { ServiceName: string; Tags: string[] }[] }
  interface JobService { ID: string; AllocID: string; JobID: string; Namespace: string; Address: string; Port: number; Tags: string[] }
  interface Key { Key: string; Value: string | null; Flags: number; Session?: string; ModifyIndex: number }
  interface KeyChange { Index: number; Time: string; Actor: string; Deleted: boolean; Value: string | null }
  interface Watch {
    Name: string;
    Type: string;
    Agent?: string;
    Webhook: { URL: string } | null;
    DeliveredIndex: number;
    LastError: string;
    Job?: string;
    Node?: string;
    Key?: string;
    Prefix?: string;
    Service?: string;
    State?: string;
    Event?: string;
  }

  interface Entry { Index: number; Time: string; Entity: string; Type: string; Actor: string; Cause: number; Summary: string; Event: unknown }
  interface Moment { Index: number; Time: string }
  interface Range { Oldest: Moment; Newest: Moment; At: Moment }
  interface Activity { Start: string; Step: number; Indexes: number[] }

  /** One frame of `/v1/ui/stream`. */
  interface Frame { Read: number; Result?: unknown; Patch?: (object | [number, number])[]; Status?: number; Error?: string }
}
