/* Lookalive makes game characters look at the world as people do. docs/c.md introduces this interface.
 *
 * This file is generated from the library's source. These rules hold for every function:
 *
 * - A call returns a LaStatus. After a failure it has changed nothing, and la_last_error() has the cause.
 * - Projects, stages, skeletons and things are named by integer handles, and 0 names nothing.
 * - A struct that may grow begins with its size. Start from LA_INIT(Type), which sets the size and clears the rest. In
 *   a buffer that the library fills, only the first item's size has to be set.
 * - A pointer must be valid for the count that comes with it. It may be null if the count is 0, or where that is said.
 *   The library keeps no pointer but a callback and its `user`, which must last as long as any stage that uses them.
 * - Text is UTF-8, and ends in a zero byte.
 * - The library owns the texts and values that it gives. Those in events last until the stage's next la_take_events, and
 *   those in assignments until its next la_get_assignments. Any other lasts until the stage next gives a text or a value.
 * - Positions, lengths and rotations are in the project's convention. Times are in seconds.
 * - Any thread with a stack of 1 MB or more may call. Calls on one stage wait for each other.
 * - A callback must return normally, and may call only la_run_job, la_last_error and those of a skeleton that exists.
 */
