/* Ends the processes that a child has left behind, even those that called setsid. */
#pragma once

/* From now on, every descendant that loses its parent becomes a child of this process. */
void orphans_adopt(void);
/* Kills and reaps all children of this process but those that it had before it began to adopt, as a
 * shell can hand them on through exec. */
void orphans_end(void);
