package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/irsift/irsift/cmd/internal/web"
	"github.com/irsift/irsift/corpus"
)

func serveCommand() *cobra.Command {
	var d database
	var address string
	cmd := d.command(&cobra.Command{Use: "serve", Short: "Show the findings in a browser", Args: arguments(0, 0)},
		func(cmd *cobra.Command, db *corpus.DB, _ []string) error {
			listener, err := web.Listen(address)
			if err != nil {
				return err
			}
			fmt.Printf("serving %s at http://%s/\n", d.path, listener.Addr())
			return web.Serve(cmd.Context(), listener, db)
		})
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8177", "a loopback `address`; port 0 takes a free one")
	d.flag(cmd)
	return cmd
}
