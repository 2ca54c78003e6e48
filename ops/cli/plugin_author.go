package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/plugin"
	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/sandbox/python"
	"github.com/galley/galley/workers/plugins/bundle"
	"github.com/galley/galley/workers/plugins/template"
)

func newPluginCommand() *cli.Command {
	return &cli.Command{
		Name: "new", Usage: "start a plugin in a new folder", ArgsUsage: "DIR",
		Description: examples("The folder's name is the plugin's id.", "galley plugin new acme.echo", "galley plugin new echo --id acme.echo"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "id", Usage: "the plugin's `ID`, if not the folder's name"}},
		Action:      action(newPlugin),
	}
}

func newPlugin(c *call) error {
	folder, err := c.operand("DIR")
	if err != nil {
		return err
	}
	absolute, err := filepath.Abs(folder)
	id := cmp.Or(c.String("id"), filepath.Base(absolute))
	if err := cmp.Or(err, plugin.CheckID(id)); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return fault.New(fault.Validation, "%s is not empty", folder)
	} else if err := os.MkdirAll(folder, 0o755); err != nil {
		return fault.New(fault.Validation, "%w", err)
	}
	for name, content := range template.Files(id) {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
			return err
		}
	}
	return c.show(map[string]string{"id": id, "path": folder}, func() {
		c.printf("Wrote plugin.json and main.py. Try it:\n  galley critique book.md --plugin %s\n", printable(folder))
	})
}

func sdkCommand() *cli.Command {
	return &cli.Command{
		Name: "sdk", Usage: "print the typed module galley, for an editor or a type checker", Description: examples("", "galley plugin sdk > galley.py"),
		Action: action(func(c *call) error {
			return c.show(map[string]string{"source": python.SDK}, func() { c.printf("%s", python.SDK) })
		}),
	}
}

func packCommand() *cli.Command {
	return &cli.Command{
		Name: "pack", Usage: "write a plugin's checksum, sign it, and make its ZIP", ArgsUsage: "DIR",
		Description: examples("The folder's plugin.json is updated too, so the folder can be installed or served as it is.",
			"galley plugin pack acme.echo", "galley plugin pack acme.echo --sign dev@example.com"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "the ZIP `FILE`", DefaultText: "ID-VERSION.zip beside the folder"},
			&cli.StringSliceFlag{Name: "sign", Usage: "have gpg sign with this `KEY`; may be repeated"},
		},
		Action: action(packPlugin),
	}
}

func packPlugin(c *call) error {
	folder, err := c.operand("DIR")
	if err != nil {
		return err
	}
	files, err := bundle.ReadFolder(os.DirFS(folder))
	if err == nil {
		err = files.Seal()
	}
	if err == nil && c.IsSet("sign") {
		err = files.Unsign()
	}
	for _, key := range c.StringSlice("sign") {
		if err == nil {
			err = files.Sign(bundle.GPG(c.ctx, key))
		}
	}
	var packed []byte
	if err == nil {
		packed, err = files.Zip()
	}
	if err == nil {
		_, err = bundle.Open(bundle.Input{Zip: packed})
	}
	if err != nil {
		return fault.New(fault.Validation, "%s: %w", folder, err)
	}
	manifest, _, _ := files.Manifest() // Open has read it.
	out := cmp.Or(c.String("out"), filepath.Join(folder, "..", manifest.ID+"-"+manifest.Version+".zip"))
	if err := os.WriteFile(out, packed, 0o644); err != nil {
		return fault.New(fault.Validation, "%w", err)
	} else if err := os.WriteFile(filepath.Join(folder, bundle.ManifestFile), files[bundle.ManifestFile], 0o644); err != nil {
		return err
	}
	return c.show(map[string]any{"id": manifest.ID, "version": manifest.Version, "path": out, "checksum": manifest.Checksum, "signatures": len(manifest.Signatures)}, func() {
		c.printf("Packed %s into %s, with %s.\n", counted(len(files), "file"), printable(out), counted(len(manifest.Signatures), "signature"))
	})
}

// readPlugin reads a folder, its plugin.json, or a ZIP.
func readPlugin(path string) (files bundle.Files, err error) {
	if filepath.Base(path) == bundle.ManifestFile {
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fault.New(fault.Validation, "%w", err)
	case info.IsDir():
		files, err = bundle.ReadFolder(os.DirFS(path))
	case info.Size() > bundle.MaxBytes:
		err = fmt.Errorf("it is over the limit of %d MiB", bundle.MaxBytes>>20)
	default:
		var packed []byte
		if packed, err = os.ReadFile(path); err == nil {
			files, err = bundle.Unzip(packed)
		}
	}
	if err != nil {
		return nil, fault.New(fault.Validation, "%s: %w", path, err)
	}
	return files, nil
}

func pluginFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "plugin", Usage: "run the plugin in `DIR` too, with no checksum or signature; may be repeated"}
}

// tryPlugins installs each --plugin in a throwaway pipeline. For one that could
// not be enabled it returns a run that says why.
func (c *call) tryPlugins(pipeline *client.Client) (failed []plugin.Run, err error) {
	for _, path := range c.StringSlice("plugin") {
		files, err := readPlugin(path)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(files.Seal(), files.Unsign()); err != nil {
			return nil, fault.New(fault.Validation, "%s: %w", path, err)
		}
		packed, err := files.Zip()
		if err != nil {
			return nil, err
		}
		var listing plugin.Listing
		if err := pipeline.Post(c.ctx, "/plugins/install", packed, &listing); fault.Is(err, fault.Forbidden) {
			return nil, fault.New(fault.Validation, "%s: %v", path, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if last := listing.LastRun; last != nil && last.Status != plugin.OK {
			failed = append(failed, *last)
		} else if !listing.Enabled {
			failed = append(failed, plugin.Run{ID: listing.ID, Hook: plugin.Import, Status: plugin.Failed, Reason: listing.Reason, At: listing.InstalledAt})
		}
	}
	return failed, nil
}
