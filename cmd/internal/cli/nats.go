package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/nats-io/nats.go"
)

const natsHelp = "Credentials come from the URL, or from NATS_USER and NATS_PASSWORD, NATS_TOKEN or the file NATS_CREDS.\n" +
	"For TLS, NATS_CA, NATS_CERT and NATS_KEY name files."

// natsSettings are read from the variables that NATS's own tools read.
var natsSettings = map[string]func(value string) nats.Option{
	"NATS_USER":  func(user string) nats.Option { return nats.UserInfo(user, os.Getenv("NATS_PASSWORD")) },
	"NATS_TOKEN": nats.Token,
	"NATS_CREDS": func(file string) nats.Option { return nats.UserCredentials(file) },
	"NATS_CA":    func(file string) nats.Option { return nats.RootCAs(file) },
	"NATS_CERT":  func(file string) nats.Option { return nats.ClientCert(file, os.Getenv("NATS_KEY")) },
}

// connect needs the server to be there, and from then on waits for it to come back.
func connect(address string, say func(string)) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name("irsift"), nats.MaxReconnects(-1), nats.ReconnectWait(500 * time.Millisecond), nats.PingInterval(10 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { say("the NATS server is away; waiting for it") }),
		nats.ReconnectHandler(func(*nats.Conn) { say("the NATS server is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { say(inline(err.Error())) }),
	}
	for name, option := range natsSettings {
		if value := os.Getenv(name); value != "" {
			options = append(options, option(value))
		}
	}
	conn, err := nats.Connect(address, options...)
	if _, ok := errors.AsType[*url.Error](err); ok { // which would repeat a password
		return nil, errors.New("--nats needs a URL such as nats://host:4222")
	} else if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w", err)
	}
	return conn, nil
}
