package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/fuzz"
	"github.com/irsift/irsift/oracle"
)

func workerCommand() *cobra.Command {
	var options fuzz.WorkerOptions
	var url string
	cmd := &cobra.Command{
		Use: "worker", Short: "Do the work of 'irsift fuzz --nats' on this machine", Args: arguments(0, 0),
		Long:    "Do the work of 'irsift fuzz --nats' on this machine, until it is stopped.\n\n" + natsHelp,
		Example: "  irsift worker --nats nats://queue:4222 --target 'opt-22 -O2'",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if url == "" {
				return usageError(cmd, errors.New("--nats is missing"))
			} else if options.Jobs < 0 || options.Options.Timeout <= 0 {
				return errors.New("--jobs and --timeout must be positive")
			}
			if options.Targets == nil {
				options.Targets = oracle.DefaultTargets(cmd.Context(), options.Options.Tools)
			}
			useCores(options.Jobs)
			options.Notice = func(message string) { fmt.Fprintln(os.Stderr, inline(message)) }
			if options.NATS, err = connect(url, options.Notice); err != nil {
				return err
			}
			defer options.NATS.Close()
			return fuzz.Work(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&url, "nats", "", "the `URL` of a NATS server with JetStream")
	flags.StringArrayVar(&options.Targets, "target", nil, "a `compiler` that campaigns may run here, written as they write it; may be repeated (default as for fuzz)")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0, "how many cores to use (default all)")
	flags.DurationVar(&options.Options.Timeout, "timeout", oracle.DefaultTimeout, "how long one run of the compiler may take")
	toolsFlag(cmd, &options.Options.Tools)
	return cmd
}
