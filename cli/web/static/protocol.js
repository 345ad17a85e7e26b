// The socket's messages, as protocol.go, overview.go, review.go, view.go and rows.go define and explain them.
// Only the type checker loads this file.

/**
 * @typedef {{machine: string, pane: number}} Place
 * @typedef {{machine: string, workspace: string, panes: number[]}} Show
 * @typedef {"reply" | "recent" | "all" | "find" | "choices" | "tree" | "changes" | "lines"} What
 * @typedef {Partial<Place> & {what: What, end?: number, text?: string, onlyNew?: boolean, diff?: string, file?: number, from?: number}} Read
 * @typedef {{action: "press" | "release" | "move", button: number, col: number, row: number, alt?: boolean, ctrl?: boolean}} Mouse
 * @typedef {{key: string} | {text: string} | {paste: string} | {mouse: Mouse}} Input
 * @typedef {Place & {input: Input & {modes: Modes}}} Typing
 */

/**
 * @typedef {"prompt" | "cancel" | "answer" | "seen" | "comment" | "merge" | "task" | "forward"} AgentVerb
 * @typedef {"workspace" | "tab" | "right" | "down" | "close" | "fit" | "start" | "resume"} LayoutVerb
 * @typedef {{machine: string, verb: AgentVerb | LayoutVerb, pane?: number, workspace?: string, text?: string, cols?: number, rows?: number,
 *   question?: string, choice?: string, message?: string, turn?: number, attachments?: object[], port?: number, comments?: Comment[], merge?: Merge, task?: Task}} Action
 * @typedef {{path: string, tree: string, method: string, remove: boolean, resolve: boolean}} Merge
 * @typedef {{repo: string, agent: string, text: string}} Task
 */

/**
 * @typedef {{hello?: {page: string, readOnly: boolean}, taken: number, overview?: Overview, frames?: Frame[], results?: Result[]}} Update
 * @typedef {{id: number, error?: string, pane?: number, url?: string, reply?: {text: string, truncated: boolean}, history?: History,
 *   found?: Place[], choices?: Choices, changes?: Changes, lines?: Line[], merged?: Merged}} Result
 * @typedef {{rows: Row[], end: number, more: boolean}} History
 * @typedef {{repositories?: string[], agents: string[]}} Choices
 * @typedef {{problem: string, resolvable: boolean, summary: string}} Merged
 */

/**
 * @typedef {{agents: Agent[], machines: Machine[]}} Overview
 * @typedef {Place & {name: string, status: string, state: string, message: string, section: string, since: number, turn: number,
 *   unread?: boolean, yesNo: boolean, question?: Question}} Agent
 * @typedef {{id: string, text: string, options: {n: number, label: string}[]}} Question
 * @typedef {{id: string, text: string, status: string, truncated?: boolean, problem?: string}} Message
 * @typedef {{name: string, label: string, problem: string, listed: boolean, workspaces: Workspace[], panes: Pane[]}} Machine
 * @typedef {{id: string, name: string, nested?: boolean, work?: Work, tabs?: Tab[]}} Workspace
 * @typedef {{branch: string, added: number, removed: number, task?: string, mergeable?: boolean, merged?: boolean, conflicts?: number}} Work
 * @typedef {{id: string, label: string, root: Tree, panes: number[], focus: number}} Tab
 * @typedef {{Leaf?: {pane: number}, Split?: {axis: string, ratio: number, a: Tree, b: Tree}}} Tree
 * @typedef {{id: number, workspace: string, name?: string, title: string, program: string, cwd: string, live: boolean, stopped?: boolean, exitCode?: number,
 *   resumable?: boolean, work?: Work, ports?: number[], messages?: Message[]}} Pane
 */

/**
 * @typedef {{id: string, tree: string, path: string, branch: string, target: string, looked: boolean, onlyNew: boolean, mergeable: boolean,
 *   notes: string[], files: ChangedFile[]}} Changes
 * @typedef {{path: string, from?: string, status: string, added: number, removed: number, folded?: string, count: number, lines?: Line[]}} ChangedFile
 * @typedef {{kind: "added" | "removed" | "context" | "hunk" | "note", old?: number, new?: number, spans: Token[]}} Line
 * @typedef {{text: string, token?: string, changed?: boolean}} Token
 * @typedef {{path: string, line: number, removed: boolean, code: string, text: string}} Comment
 */

/**
 * @typedef {Place & {state?: ScreenState, rows: Record<string, Row>, end: number}} Frame
 * @typedef {{cols: number, rows: number, title: string, shape: number, modes: Modes, problem: string}} ScreenState
 * @typedef {{AltScreen: boolean, Mouse: number, ReverseVideo: boolean}} Modes Those that the page reads. It sends all back.
 * @typedef {{runs?: Run[], wrapped?: boolean}} Row
 * @typedef {{text: string, cells?: number, fg?: string, bg?: string, attrs?: number, underline?: number, underlineColor?: string, link?: string, caret?: boolean}} Run
 */

export {};
