// Package queue carries values between machines on one JetStream work queue.
//
// JetStream delivers a message until it is acknowledged, so whoever counts messages
// must recognise a repeated one. A server that is killed can also lose a few.
package queue

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	streamName    = "IRSIFT"
	subjectPrefix = "irsift."
	// keep is how long the server keeps what a killed process has left.
	keep = 7 * 24 * time.Hour
	// requestTime bounds one request, which a server that restarts never answers.
	requestTime = 2 * time.Second
	retryPause  = 250 * time.Millisecond
)

// Queue is the stream that all campaigns and workers of a NATS account share.
type Queue struct {
	conn *nats.Conn
	js   jetstream.JetStream
}

// Open makes the stream, unless it is there. One that is keeps its configuration.
func Open(ctx context.Context, conn *nats.Conn) (*Queue, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	_, err = js.CreateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Subjects: []string{subjectPrefix + ">"},
		Retention: jetstream.WorkQueuePolicy, Storage: jetstream.FileStorage, MaxAge: keep,
	})
	switch {
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled):
		return nil, errors.New("the NATS server has no JetStream; start it with --jetstream")
	case err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse):
		return nil, fmt.Errorf("cannot make the stream %s: %w", streamName, err)
	}
	return &Queue{conn, js}, nil
}

// ErrLost says that the server no longer has the queue.
var ErrLost = errors.New("the NATS server has lost the work queue; give it a --store_dir that outlives it")

// retry repeats a request for as long as the server is away.
func (q *Queue) retry(ctx context.Context, request func(context.Context) error) error {
	for {
		limited, cancel := context.WithTimeout(ctx, requestTime)
		err := request(limited)
		cancel()
		refusal, refused := errors.AsType[*jetstream.APIError](err)
		switch {
		case err == nil, errors.Is(err, nats.ErrMaxPayload):
			return err
		case errors.Is(err, jetstream.ErrStreamNotFound), errors.Is(err, jetstream.ErrConsumerNotFound):
			return ErrLost
		case refused && refusal.ErrorCode != unavailable:
			return fmt.Errorf("the NATS server refuses: %w", err)
		case q.conn.IsClosed():
			return errors.Join(errors.New("the connection to NATS is closed"), q.conn.LastError())
		case errors.Is(q.conn.LastError(), nats.ErrPermissionViolation):
			return q.conn.LastError()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

// unavailable is JetStream's answer while it starts or elects a leader.
const unavailable jetstream.ErrorCode = 10008

// tooLarge is its answer to a message above the stream's max_msg_size.
const tooLarge jetstream.ErrorCode = 10054

// Put stores a value under a subject, at least once. The error is
// [nats.ErrMaxPayload] for a value that is too large.
func Put[T any](ctx context.Context, q *Queue, subject string, value T) error {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zipper).Encode(value), zipper.Close()); err != nil {
		return err
	}
	return q.retry(ctx, func(ctx context.Context) error {
		_, err := q.js.Publish(ctx, subjectPrefix+subject, packed.Bytes())
		if refusal, refused := errors.AsType[*jetstream.APIError](err); refused && refusal.ErrorCode == tooLarge {
			return nats.ErrMaxPayload
		}
		if errors.Is(err, jetstream.ErrNoStreamResponse) {
			if _, missing := q.js.Stream(ctx, streamName); missing != nil {
				return missing
			}
		}
		return err
	})
}

func unpack[T any](packed []byte) (value T, err error) {
	const largest = 256 << 20
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unzipper, largest)).Decode(&value)
	}
	return value, err
}

// Purge removes what is left under subjects, if the server answers at once.
func (q *Queue) Purge(ctx context.Context, subjects string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTime)
	defer cancel()
	if stream, err := q.js.Stream(ctx, streamName); err == nil {
		_ = stream.Purge(ctx, jetstream.WithPurgeSubject(subjectPrefix+subjects)) // else it expires
	}
}
