/** How the library tells its caller what is going on, as it never prints. */
export interface Reporter {
  /** A choice made on the user's behalf, or a fact that they should know. */
  note(message: string): void
  /** Something that is probably wrong, but does not stop the work. */
  warn(message: string): void
  /** A task ends when `done` reaches `total`. */
  progress(task: string, done: number, total: number, detail?: string): void
}

export const silent: Reporter = {note() {}, warn() {}, progress() {}}
