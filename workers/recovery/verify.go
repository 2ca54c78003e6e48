package recovery

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/artifacts/backup"
	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/artifacts/store"
)

// What a damaged object holds, beside the parts of a project's history.
const (
	holdsBackup     = "backup"
	holdsDisposable = "disposable"
	holdsOther      = "other"
)

// examination is one reading of a project or, if that is empty, of the rest.
type examination struct {
	backup.Verification
	history history.Inspection
	backups []backup.Record
}

// Verify reads everything that is stored of a project or, if that is empty, of
// the rest of the installation. Without a remedy it changes only the status.
func (s Service) Verify(ctx context.Context, project string, remedy backup.Remedy) (backup.Verification, error) {
	found, err := s.examine(ctx, project)
	if err == nil && len(found.Damage) > 0 && (remedy.Repair || remedy.Discard) {
		found, err = s.remedy(ctx, project, found, remedy)
	}
	if err != nil {
		return backup.Verification{}, err
	}
	found.Damaged = len(found.Damage)
	report := backup.Verification{ProjectID: project}
	report.Include(found.Verification)
	return report, s.vault(project).MarkDamaged(ctx, report.Damaged > 0)
}

// VerifyEach is Verify for several, as one report. It passes over an id that
// was claimed and never became a project.
func (s Service) VerifyEach(ctx context.Context, projects []string, remedy backup.Remedy) (report backup.Verification, _ error) {
	for _, project := range projects {
		part, err := s.Verify(ctx, project, remedy)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return report, err
		}
		report.Include(part)
	}
	return report, nil
}

func (s Service) examine(ctx context.Context, project string) (e examination, err error) {
	// Backups first, so that none is ahead of the history unless that is cut short.
	if e.backups, err = s.vault(project).Backups(ctx); err != nil {
		return e, err
	}
	read := map[string]bool{}
	if project != "" {
		if err := s.examineHistory(ctx, project, &e, read); err != nil {
			return e, err
		}
	}
	if err := s.examineRest(ctx, project, &e, read); err != nil {
		return e, err
	}
	if err := s.examineBackups(ctx, project, &e); err != nil {
		return e, err
	}
	err = s.findCopies(ctx, project, e.Damage, func(damage *backup.Damage, id string, _ []byte) error {
		damage.BackupID = id
		return nil
	})
	for i := range e.Damage {
		e.Damage[i].ProjectID = project
		e.Damage[i].Message = explain(e.Damage[i])
	}
	return e, err
}

func (s Service) examineHistory(ctx context.Context, project string, e *examination, read map[string]bool) (err error) {
	e.history, err = s.Projects.Open(project).Inspect(ctx, func(key string, _ []byte) error {
		read[key] = true
		return nil
	})
	if err != nil {
		return err
	}
	damaged := e.history.Damage
	if len(e.backups) > 0 { // Nothing else shows that the end of a log is gone.
		backedUp, _ := history.ParseSnapshotID(e.backups[0].SnapshotID)
		for seq := e.history.Last + 1; seq <= backedUp; seq++ {
			key := store.LogKey(history.LogFolder(project), seq)
			damaged = append(damaged, history.Damage{Key: key, Missing: true, Part: history.PartLog, Snapshots: history.SpansOf(seq)})
		}
	}
	e.Projects, e.Snapshots, e.Objects = 1, e.history.Snapshots, len(read)+len(damaged)
	for _, d := range damaged {
		damage := backup.Damage{Object: d.Key, Problem: problem(d.Missing), Holds: d.Part, SceneIDs: d.SceneIDs}
		for _, span := range d.Snapshots {
			damage.Snapshots = append(damage.Snapshots, [2]string{history.SnapshotID(span[0]), history.SnapshotID(span[1])})
		}
		e.Damage, read[d.Key] = append(e.Damage, damage), true
	}
	return nil
}

func (s Service) examineRest(ctx context.Context, project string, e *examination, read map[string]bool) error {
	objects, err := backup.List(ctx, s.Store, project, func(key string) bool {
		return store.CheckKey(key+"x") == nil && key != history.LogFolder(project)
	})
	if err != nil {
		return err
	}
	keys := slices.DeleteFunc(keysWithoutGaps(objects), func(key string) bool { return read[key] || store.CheckKey(key) != nil })
	return s.readEach(ctx, keys, func(key string, _ []byte, cause error) error {
		missing := errors.Is(cause, store.ErrNotFound)
		if missing && (!isLogEntry(key) || !backup.Holds(key)) { // Deleted since it was listed.
			return nil
		}
		if e.Objects++; cause != nil {
			e.Damage = append(e.Damage, backup.Damage{Object: key, Problem: problem(missing), Holds: s.holds(project, key)})
		}
		return nil
	})
}

func (s Service) holds(project, key string) string {
	vault := s.vault(project)
	switch {
	case strings.HasPrefix(key, vault.RecordsFolder()), strings.HasPrefix(key, vault.PartsFolder()):
		return holdsBackup
	case strings.HasPrefix(key, history.BlobFolder(project)), !backup.Holds(key): // No kept snapshot needs such a blob.
		return holdsDisposable
	}
	return holdsOther
}

// examineBackups checks each backup as a restore would.
func (s Service) examineBackups(ctx context.Context, project string, e *examination) error {
	vault := s.vault(project)
	for _, record := range e.backups {
		archive, err := vault.Open(ctx, record)
		if err == nil {
			err = archive.Check(ctx)
		}
		if !fault.Is(err, fault.Validation) {
			if e.Backups++; err != nil {
				return err
			}
			continue
		}
		if _, gone := vault.Get(ctx, record.ID); fault.Is(gone, fault.NotFound) {
			continue
		}
		e.Backups++
		key := vault.RecordsFolder() + record.ID
		e.Damage = slices.DeleteFunc(e.Damage, func(d backup.Damage) bool {
			return strings.HasPrefix(d.Object, vault.PartsFolder()+record.Parts+"/")
		})
		e.Damage = append(e.Damage, backup.Damage{Object: key, Problem: problem(errors.Is(err, store.ErrNotFound)), Holds: holdsBackup})
	}
	return nil
}

// findCopies passes found the newest whole copy of each damaged object that a
// backup in the store has, whether the project's or the installation's.
func (s Service) findCopies(ctx context.Context, project string, damage []backup.Damage, found func(d *backup.Damage, id string, body []byte) error) error {
	var wanted []*backup.Damage
	for i := range damage {
		if backup.Holds(damage[i].Object) {
			wanted = append(wanted, &damage[i])
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	var records []backup.Record
	for _, owner := range slices.Compact([]string{project, ""}) {
		kept, err := s.vault(owner).Backups(ctx)
		if err != nil {
			return err
		}
		records = append(records, kept...)
	}
	slices.SortStableFunc(records, func(a, b backup.Record) int { return b.CreatedAt.Compare(a.CreatedAt) })
	for _, record := range records {
		if len(wanted) == 0 {
			break
		}
		archive, err := s.vault(record.ProjectID).Open(ctx, record)
		if fault.Is(err, fault.Validation) {
			continue
		} else if err != nil {
			return err
		}
		var rest []*backup.Damage
		for _, d := range wanted {
			body, err := archive.Object(d.Object)
			if err == nil {
				err = found(d, record.ID, body)
			} else if !fault.Is(err, fault.Unavailable) {
				rest, err = append(rest, d), nil
			}
			if err != nil {
				return err
			}
		}
		wanted = rest
	}
	return nil
}

func problem(missing bool) string {
	if missing {
		return "missing"
	}
	return "corrupt"
}

func explain(d backup.Damage) string {
	const shown = 5
	brief := func(names []string) string {
		if len(names) > shown {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
		}
		return strings.Join(names, ", ")
	}
	subject := "The object " + d.Object
	switch d.Holds {
	case holdsBackup:
		if path.Base(path.Dir(d.Object)) == "records" {
			subject = "Backup " + path.Base(d.Object)
		}
		return subject + " is " + d.Problem + ". Make a new backup; a repair removes this one."
	case holdsDisposable:
		return subject + " is " + d.Problem + ". No text depends on it, and a repair clears it."
	case history.PartText:
		subject = "The text of scene " + brief(d.SceneIDs)
	case history.PartScenes:
		subject = "The index of the scenes " + brief(d.SceneIDs)
	case history.PartOutline, history.PartMetadata, history.PartLore, history.PartCover:
		subject = "The " + d.Holds
	case history.PartRecords:
		subject = "A part of the proposals, notes and other records"
	case history.PartLog:
		subject = "An entry of the history"
	}
	var runs []string
	for _, run := range d.Snapshots {
		runs = append(runs, strings.Join(slices.Compact(run[:]), " to "))
	}
	sentence := subject + " is " + d.Problem
	if len(runs) > 0 {
		sentence += " in snapshot " + brief(runs)
	}
	if d.BackupID == "" {
		return sentence + ". No backup in the store has it whole."
	}
	return sentence + ". Backup " + d.BackupID + " has it whole."
}
