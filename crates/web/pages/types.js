// The JSON that the server sends. `crates/study/src/session/view` says what each field means.

/** @typedef {"white" | "black"} Colour */
/** @typedef {Record<string, string>} Columns Each square's counters, from the commander down. */
/** @typedef {{ file: string, number: number }} GameId */
/** @typedef {{ text: string, mover: Colour, squares: string[], jumped: string[], frames: Columns[] }} Move */
/** @typedef {{ prospects: string, chances: number, squares: string[], moves: string[] }} Line */

/**
 * @typedef {object} Ply
 * @property {number} node
 * @property {string} label
 * @property {Colour} mover
 * @property {string} text
 * @property {string} marks
 * @property {string} introduction
 * @property {string} comment
 */

/**
 * @typedef {object} View
 * @property {{ variant: string, draw_plies: number }} rules
 * @property {"algebraic" | "lasker"} naming
 * @property {Colour} viewer
 * @property {[string, string]} players
 * @property {Colour | null} engine_side
 * @property {number | null} level
 * @property {boolean} is_study
 * @property {boolean} can_resume
 * @property {boolean} can_restore
 * @property {number} node
 * @property {string} position
 * @property {Colour} mover
 * @property {Columns} board
 * @property {string[]} route
 * @property {string[]} targets
 * @property {string[]} legal
 * @property {boolean} must_capture
 * @property {Move | null} last_move
 * @property {string} comment
 * @property {string | null} verdict
 * @property {Move | null} better
 * @property {Ply[]} alternatives
 * @property {boolean} is_in_variation
 * @property {string} status
 * @property {boolean} is_over
 * @property {number | null} suggested_level
 * @property {string | null} message
 * @property {{ times: [string, string], running: Colour | null } | null} clocks
 * @property {Move | null} hint
 * @property {{ chances: number, text: string } | null} evaluation
 * @property {boolean} shows_lines
 * @property {boolean} shows_evaluation
 * @property {Line[]} lines
 * @property {number} depth
 * @property {boolean} is_analysing
 * @property {boolean} is_solving
 * @property {[number, number] | null} review_progress
 * @property {boolean} is_retrying
 * @property {string | null} opening
 * @property {(Line & { name: string | null })[]} atlas
 * @property {{ stage: "open" | "refuted" | "solved" | "studied" } | null} puzzle
 */

/**
 * @typedef {object} Review
 * @property {[number, number | null][]} chances
 * @property {{ ply: Ply, mark: string, verdict: string }[]} mistakes
 * @property {string | null} shortfall
 */

/** @typedef {({ kind: "move" } & Ply) | { kind: "open" } | { kind: "close" }} Entry */
/** @typedef {{ comment: string, entries: Entry[], result: string, review: Review | null }} Tree */
/** @typedef {{ tree: Tree, text: string }} GameRecord */
/** @typedef {{ id: GameId | null, view: View, is_solved: boolean | null, save_error: string | null }} State */
/** @typedef {(command: string, argument?: unknown, at?: number) => void} Send */
/** @typedef {{ title: string, text: string, task: string, success: string }} Lesson */
/** @typedef {{ title: string, plies: number, result: string, is_in_play: boolean }} GameSummary */
/** @typedef {{ id: string, name: string, generations: number[] }} Player */

/**
 * @typedef {object} About
 * @property {string[]} squares In the order of Lasker's numbers.
 * @property {{ number: number, name: string | null }[]} levels
 * @property {Lesson[]} lessons
 * @property {string} games_folder
 * @property {string} runs_folder
 * @property {number} max_upload_bytes
 */

/**
 * What a page is given. `signal` is aborted when the user leaves the page.
 * @typedef {{ about: About, path: string[], query: URLSearchParams, signal: AbortSignal }} Visit
 */

export {};
