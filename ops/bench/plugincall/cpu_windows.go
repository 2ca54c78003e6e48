package plugincall

import "time"

// Plugins do not run on Windows, so nothing gets as far as measuring.
func cpuSpent() time.Duration { return 0 }
