// The socket's messages, as protocol.go, overview.go, view.go and rows.go define and explain them.
// Only the type checker loads this file.

/**
 * @typedef {{machine: string, pane: number}} Place
 * @typedef {{machine: string, workspace: string, panes: number[]}} Show
 * @typedef {Place & {what: "reply" | "recent" | "all", end?: number}} Read
 * @typedef {{action: "press" | "release" | "move", button: number, col: number, row: number, alt?: boolean, ctrl?: boolean}} Mouse
 * @typedef {{key: string} | {text: string} | {paste: string} | {mouse: Mouse}} Input
 * @typedef {"prompt" | "workspace" | "tab" | "right" | "down" | "close" | "fit" | "start" | "resume"} Verb
 * @typedef {{machine: string, verb: Verb, pane?: number, workspace?: string, text?: string, cols?: number, rows?: number}} Action
 * @typedef {Place & {input: Input & {modes: Modes}}} Typing
 */

/**
 * @typedef {{hello?: {page: string, readOnly: boolean}, taken: number, overview?: Overview, frames?: Frame[], results?: Result[]}} Update
 * @typedef {{id: number, error?: string, pane?: number, reply?: {text: string, truncated: boolean}, history?: History}} Result
 * @typedef {{rows: Row[], end: number, more: boolean}} History
 */

/**
 * @typedef {{agents: Agent[], machines: Machine[]}} Overview
 * @typedef {Place & {name: string, status: string, state: string, message: string, since: number}} Agent
 * @typedef {{name: string, problem: string, listed: boolean, workspaces: Workspace[], panes: Pane[]}} Machine
 * @typedef {{id: string, name: string, tabs?: Tab[]}} Workspace
 * @typedef {{label: string, root: Tree, panes: number[], focus: number}} Tab
 * @typedef {{Leaf?: {pane: number}, Split?: {axis: string, ratio: number, a: Tree, b: Tree}}} Tree
 * @typedef {{id: number, workspace: string, name?: string, program: string, cwd: string, live: boolean, stopped?: boolean, exitCode?: number, resumable?: boolean}} Pane
 */

/**
 * @typedef {Place & {state?: ScreenState, rows: Record<string, Row>}} Frame
 * @typedef {{cols: number, rows: number, title: string, shape: number, modes: Modes, problem: string}} ScreenState
 * @typedef {{AltScreen: boolean, Mouse: number, ReverseVideo: boolean}} Modes Those that the page reads. It sends all back.
 * @typedef {{runs?: Run[], wrapped?: boolean}} Row
 * @typedef {{text: string, cells?: number, fg?: string, bg?: string, attrs?: number, underline?: number, underlineColor?: string, link?: string, caret?: boolean}} Run
 */

export {};
