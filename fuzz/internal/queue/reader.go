package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A message is given to another reader when its own has been silent for ackWait.
const ackWait, heartbeat = 5 * time.Second, time.Second

// Reader takes values from the queue. Readers of one name share them.
type Reader[T any] struct {
	q        *Queue
	consumer jetstream.Consumer
	name     string
}

// NewReader reads the subjects that match a pattern.
func NewReader[T any](ctx context.Context, q *Queue, name, subjects string) (*Reader[T], error) {
	r := &Reader[T]{q: q, name: name}
	return r, q.retry(ctx, func(ctx context.Context) (err error) {
		r.consumer, err = q.js.CreateOrUpdateConsumer(ctx, streamName, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: subjectPrefix + subjects, AckPolicy: jetstream.AckExplicitPolicy,
			AckWait: ackWait, MaxAckPending: -1, MaxWaiting: 1 << 16, InactiveThreshold: keep,
		})
		return err
	})
}

// Load counts the messages that are Queued for the readers of a name, those
// that are Held by them, and the readers that are Idle.
type Load struct{ Queued, Held, Idle int }

// Load asks the server.
func (r *Reader[T]) Load(ctx context.Context) (load Load, err error) {
	err = r.q.retry(ctx, func(ctx context.Context) error {
		consumer, err := r.q.js.Consumer(ctx, streamName, r.name)
		if err == nil {
			info := consumer.CachedInfo()
			load = Load{int(info.NumPending), info.NumAckPending, info.NumWaiting}
		}
		return err
	})
	return load, err
}

// Delete removes the reader from the server, if that answers at once.
func (r *Reader[T]) Delete(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTime)
	defer cancel()
	_ = r.q.js.DeleteConsumer(ctx, streamName, r.name) // else it expires
}

// Message is a value that no other reader gets while this process lives.
type Message[T any] struct {
	Value T
	// Deliveries counts how often it has been given out.
	Deliveries int

	msg     jetstream.Msg
	release context.CancelFunc
}

// Next waits for a value. What is not a T is dropped.
func (r *Reader[T]) Next(ctx context.Context) (*Message[T], error) {
	for {
		msg, err := r.fetch(ctx)
		if err != nil {
			return nil, err
		}
		value, err := unpack[T](msg.Data())
		about, aboutErr := msg.Metadata()
		if err != nil || aboutErr != nil {
			_ = msg.Ack() // else it is dropped again
			continue
		}
		held, release := context.WithCancel(ctx)
		go hold(held, msg)
		return &Message[T]{value, int(about.NumDelivered), msg, release}, nil
	}
}

func (r *Reader[T]) fetch(ctx context.Context) (jetstream.Msg, error) {
	for {
		limited, cancel := context.WithTimeout(ctx, requestTime)
		msg, err := r.consumer.Next(jetstream.FetchContext(limited))
		cancel()
		if err == nil {
			return msg, nil
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			time.Sleep(retryPause)
		}
		// Silence is also all that a reader hears of a queue that is gone.
		if _, err := r.Load(ctx); err != nil {
			return nil, err
		}
	}
}

func hold(ctx context.Context, msg jetstream.Msg) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
			_ = msg.InProgress() // else it is delivered twice
		}
	}
}

// Done removes the message from the queue.
func (m *Message[T]) Done() {
	m.release()
	_ = m.msg.Ack() // else it is delivered twice
}

// Return gives the message to another reader.
func (m *Message[T]) Return() {
	m.release()
	_ = m.msg.Nak() // else that happens after ackWait
}
