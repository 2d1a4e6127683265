//go:build unix

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"flag"
	"math/big"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/irsift/irsift/corpus"
	"github.com/irsift/irsift/fuzz"
)

var natsCases = flag.Int("nats-cases", 768, "how many programs TestWorkersOutliveAKillAndARestart judges")

// natsServer starts a server on loopback. Port -1 takes a free one.
func natsServer(t *testing.T, port string, args ...string) (server *exec.Cmd, url string) {
	t.Helper()
	need(t, "nats-server")
	server, output := start(t, append([]string{"nats-server", "--addr", "127.0.0.1", "--port", port}, args...)...)
	await(t, output, "Server is ready")
	return server, "nats://" + regexp.MustCompile(`client connections on (\S+)`).FindStringSubmatch(output())[1]
}

// summaryOf waits for 'fuzz --json', and returns what it prints.
func summaryOf(t *testing.T, campaign *exec.Cmd, output func() string) (fuzz.Counts, []corpus.Finding) {
	t.Helper()
	await(t, output, "\n}\n")
	_ = campaign.Wait() // the status is 1 with a finding
	var s fuzz.Summary
	_, members, _ := strings.Cut(output(), "{\n")
	if err := json.Unmarshal([]byte("{"+members), &s); err != nil {
		t.Fatal(err, output())
	}
	return s.Counts, s.Findings
}

func TestWorkersOutliveAKillAndARestart(t *testing.T) {
	t.Parallel()
	store := []string{"--jetstream", "--store_dir", t.TempDir()}
	server, url := natsServer(t, "-1", store...)
	campaign := func(more ...string) (*exec.Cmd, func() string) {
		args := []string{"irsift", "fuzz", "--target", "embedded:opt", "--seed", "1", "--json", "--db", filepath.Join(t.TempDir(), "db")}
		return start(t, append(args, more...)...)
	}
	// Feedback, or steering around a fault, would make programs depend on the order of results.
	fixed := []string{"--no-feedback", "--cases", strconv.Itoa(*natsCases)}
	var workers []*exec.Cmd
	var logs []func() string
	for range 3 {
		worker, log := start(t, "irsift", "worker", "--nats", url, "--target", "embedded:opt", "-j", "1")
		await(t, log, "taking work")
		workers, logs = append(workers, worker), append(logs, log)
	}
	_, stranger := start(t, "irsift", "worker", "--nats", url, "--target", "embedded:opt:dce")
	remote, output := campaign(append(fixed, "--nats", url)...)

	// A stopped worker's task goes to another too, so it has two results.
	await(t, logs[0], "for campaign")
	check(0, workers[0].Process.Signal(syscall.SIGSTOP))(t)
	await(t, logs[1], "for campaign")
	kill(t, workers[1])
	await(t, logs[2], "for campaign")
	kill(t, server)
	natsServer(t, url[strings.LastIndex(url, ":")+1:], store...)
	await(t, output, "server is back")
	check(0, workers[0].Process.Signal(syscall.SIGCONT))(t)

	counts, _ := summaryOf(t, remote, output)
	local, output := campaign(append(fixed, "-j", "1")...)
	want, _ := summaryOf(t, local, output)
	if diff := cmp.Diff(want, counts); diff != "" || counts.Cases != *natsCases {
		t.Errorf("%+v differs from a run on one machine:\n%s", counts, diff)
	}
	t.Logf("%+v", counts)

	faulty, output := campaign("--nats", url, "--fault", "gep-fold-struct", "--cases", "64")
	if _, findings := summaryOf(t, faulty, output); len(findings) == 0 || !findings[0].Reduced {
		t.Errorf("the workers found and reduced %+v", findings)
	}
	if strings.Contains(stranger(), "for campaign") {
		t.Errorf("a worker ran a target that it does not allow:\n%s", stranger())
	}
	check(0, workers[2].Process.Signal(syscall.SIGTERM))(t)
	check(0, workers[2].Wait())(t)
}

// A server that is killed has been seen to lose a message.
func TestALostTaskIsSentAgain(t *testing.T) {
	t.Parallel()
	_, url := natsServer(t, "-1", "--jetstream", "--store_dir", t.TempDir())
	conn := check(nats.Connect(url))(t)
	defer conn.Close()
	js := check(jetstream.New(conn))(t)
	campaign, output := start(t, "irsift", "fuzz", "--nats", url, "--target", "embedded:opt", "--cases", "20", "--json", "--db", filepath.Join(t.TempDir(), "db"))
	await(t, output, "waiting for a worker")
	for reader := range check(js.Stream(t.Context(), "IRSIFT"))(t).ListConsumers(t.Context()).Info() {
		if strings.Contains(reader.Config.FilterSubject, "tasks") {
			swallowed := check(check(js.Consumer(t.Context(), "IRSIFT", reader.Name))(t).Next())(t)
			check(0, swallowed.DoubleAck(t.Context()))(t)
		}
	}
	start(t, "irsift", "worker", "--nats", url)
	if counts, _ := summaryOf(t, campaign, output); counts.Cases != 20 || counts.Conclusive == 0 {
		t.Errorf("%+v", counts)
	}
}

func TestACampaignEndsWhenAWorkersCompilerStops(t *testing.T) {
	t.Parallel()
	_, url := natsServer(t, "-1", "--jetstream", "--store_dir", t.TempDir())
	broken := filepath.Join(t.TempDir(), "broken")
	target := "filter:test ! -e " + broken + " && cat"
	worker, log := start(t, "irsift", "worker", "--nats", url, "--target", target, "-j", "1")
	campaign, output := start(t, "irsift", "fuzz", "--nats", url, "--target", target, "--time", "1h", "--db", filepath.Join(t.TempDir(), "db"))
	await(t, log, "for campaign")
	check(0, os.WriteFile(broken, nil, 0o600))(t)
	await(t, output, "irsift: "+target+" has stopped working")
	for _, cmd := range []*exec.Cmd{worker, campaign} {
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("%s ends with %v", cmd.Args[1], cmd.ProcessState)
		}
	}
}

func TestNATSProblemsAreExplained(t *testing.T) {
	t.Parallel()
	_, plain := natsServer(t, "-1")
	_, guarded := natsServer(t, "-1", "--jetstream", "--store_dir", t.TempDir(), "--auth", "secret")
	for _, test := range []struct {
		url, env, want string
		status         int
	}{
		{plain, "", "start it with --jetstream", 2},
		{guarded, "", "Authorization Violation", 2},
		{"nats://me:secret@127.0.0.1:port", "", "needs a URL", 2},
		{guarded, "NATS_CA=missing.pem", "missing.pem", 2},
		{guarded, "NATS_TOKEN=secret", "waiting for a worker that allows embedded:opt", 3},
	} {
		cmd := exec.CommandContext(t.Context(), "irsift", "fuzz", "--nats", test.url, "--time", "1s", "--db", filepath.Join(t.TempDir(), "db"))
		cmd.Env = append(cmd.Environ(), strings.Fields(test.env)...)
		output, _ := cmd.CombinedOutput()
		if got := string(output); cmd.ProcessState.ExitCode() != test.status || !strings.Contains(got, test.want) || strings.Contains(got, "secret") {
			t.Errorf("%+v: %v\n%s", test, cmd.ProcessState, got)
		}
	}
}

// A stream that an operator has made may take less than the server does.
func TestAStreamsSizeLimitStopsNobody(t *testing.T) {
	t.Parallel()
	_, url := natsServer(t, "-1", "--jetstream", "--store_dir", t.TempDir())
	conn := check(nats.Connect(url))(t)
	defer conn.Close()
	config := jetstream.StreamConfig{Name: "IRSIFT", Subjects: []string{"irsift.>"}, Retention: jetstream.WorkQueuePolicy, MaxMsgSize: 3000}
	check(check(jetstream.New(conn))(t).CreateStream(t.Context(), config))(t)
	worker, _ := start(t, "irsift", "worker", "--nats", url, "--target", "embedded:opt", "-j", "1")
	campaign, output := start(t, "irsift", "fuzz", "--nats", url, "--target", "embedded:opt", "--fault", "all", "--cases", "64", "--seed", "1", "--json", "--db", filepath.Join(t.TempDir(), "db"))
	if counts, _ := summaryOf(t, campaign, output); counts.Cases != 64 || !strings.Contains(output(), "larger than") {
		t.Errorf("%+v:\n%s", counts, output())
	}
	check(0, worker.Process.Signal(syscall.SIGTERM))(t)
	check(0, worker.Wait())(t)
}

// certificate writes one for 127.0.0.1 that is its own authority, and suits a server or a client.
func certificate(t *testing.T) (cert, key string) {
	private := check(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	about := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, Subject: pkix.Name{CommonName: "test"},
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		check(0, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))(t)
		return path
	}
	return save("CERTIFICATE", check(x509.CreateCertificate(rand.Reader, about, about, private.Public(), private))(t)),
		save("PRIVATE KEY", check(x509.MarshalPKCS8PrivateKey(private))(t))
}

func TestACampaignRunsOverTLSWithAPassword(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	_, url := natsServer(t, "-1", "--jetstream", "--store_dir", t.TempDir(), "--user", "me", "--pass", "secret",
		"--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
	settings := []string{"NATS_USER=me", "NATS_PASSWORD=secret", "NATS_CA=" + cert, "NATS_CERT=" + cert, "NATS_KEY=" + key}
	irsift := func(settings []string, args ...string) (*exec.Cmd, func() string) {
		return start(t, slices.Concat([]string{"env"}, settings, []string{"irsift"}, args, []string{"--nats", url, "--target", "embedded:opt"})...)
	}
	irsift(settings, "worker")
	campaign, output := irsift(settings, "fuzz", "--cases", "20", "--json", "--db", filepath.Join(t.TempDir(), "db"))
	if counts, _ := summaryOf(t, campaign, output); counts.Cases != 20 || counts.Conclusive == 0 {
		t.Errorf("%+v", counts)
	}
	for i := range settings[:4] {
		stranger, output := irsift(slices.Delete(slices.Clone(settings), i, i+1), "worker")
		if _ = stranger.Wait(); stranger.ProcessState.ExitCode() != 2 || !strings.Contains(output(), "cannot connect to NATS") {
			t.Errorf("without %s: %v\n%s", settings[i], stranger.ProcessState, output())
		}
	}
}
