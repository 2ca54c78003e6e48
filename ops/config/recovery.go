package config

import (
	"errors"
	"strconv"
	"time"
)

// Recovery settings give the scheduler's cadence. A project's own settings say
// how long its history is kept.
type Recovery struct {
	BackupInterval Cadence `name:"BACKUP_INTERVAL" default:"24h" help:"The time between scheduled backups of what has changed, or off."`
	BackupsKept    Keep    `name:"BACKUPS_KEPT" default:"7" help:"How many scheduled backups, and how many others, each project keeps; -1 for all."`
	BackupDir      string  `name:"BACKUP_DIR" help:"A folder, best on another disk, that also gets scheduled backups of the whole installation."`
	VerifyInterval Cadence `name:"VERIFY_INTERVAL" default:"168h" help:"The time between scheduled verifications, or off."`
	JobDays        Keep    `name:"JOB_DAYS" default:"30" help:"For how many days the records of ended jobs are kept, though at least 7; -1 for ever."`
}

// Cadence is the time between scheduled runs, or zero for none.
type Cadence time.Duration

// UnmarshalText reads a time, or "off".
func (c *Cadence) UnmarshalText(text []byte) error {
	interval, err := time.ParseDuration(string(text))
	if string(text) != "off" && (err != nil || interval < 0) {
		return errors.New("must be a time such as 24h, or off")
	}
	*c = Cadence(interval)
	return nil
}

// Keep is a limit on what is kept, or -1 for none.
type Keep int

// UnmarshalText reads a number. It refuses 0, which would keep nothing.
func (k *Keep) UnmarshalText(text []byte) error {
	limit, err := strconv.ParseInt(string(text), 10, 16)
	if err != nil || limit < 1 && limit != -1 {
		return errors.New("must be a whole number from 1 to 32767, or -1 for no limit")
	}
	*k = Keep(limit)
	return nil
}
