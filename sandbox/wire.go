package sandbox

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"reflect"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// A message is a CBOR header and an opaque body, after their two lengths. The
// parent first sends Limits and gets the child's Layers. From then on it sends
// an engine's name with an input, and gets a reply with the output.

type reply struct {
	Refused *EngineError
	Crashed *CrashError
	CPU     time.Duration // used by the child in its whole life
	Held    int64         // bytes of memory that it now holds
}

const maxHeader = 1 << 20

var errTooLong = errors.New("the message is too long")

func send(w io.Writer, header any, body []byte) error {
	encoded, err := encode(header)
	if err != nil {
		return err
	}
	message := binary.BigEndian.AppendUint32(nil, uint32(len(encoded)))
	message = binary.BigEndian.AppendUint64(message, uint64(len(body)))
	message = append(message, encoded...)
	if len(body) <= 16<<10 { // One write wakes the reader once.
		message, body = append(message, body...), nil
	}
	if _, err := w.Write(message); err != nil || body == nil {
		return err
	}
	_, err = w.Write(body)
	return err
}

func receive(r io.Reader, header any, maxBody int64) ([]byte, error) {
	var lengths [12]byte
	if _, err := io.ReadFull(r, lengths[:]); err != nil {
		return nil, err
	}
	headerSize, bodySize := uint64(binary.BigEndian.Uint32(lengths[:])), binary.BigEndian.Uint64(lengths[4:])
	if headerSize > maxHeader || bodySize > uint64(maxBody) {
		return nil, errTooLong
	}
	message := make([]byte, headerSize+bodySize)
	if _, err := io.ReadFull(r, message); err != nil {
		return nil, err
	}
	return message[headerSize:], decode(message[:headerSize], header)
}

func encode(value any) ([]byte, error) { return encoding().Marshal(value) }

func decode(data []byte, into any) error { return decoding().Unmarshal(data, into) }

var encoding = sync.OnceValue(func() cbor.EncMode {
	return must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, OmitEmpty: cbor.OmitEmptyGoValue}.EncMode())
})

var decoding = sync.OnceValue(func() cbor.DecMode {
	return must(cbor.DecOptions{
		DefaultMapType:   reflect.TypeFor[map[string]any](),
		IntDec:           cbor.IntDecConvertSignedOrBigInt,
		UTF8:             cbor.UTF8DecodeInvalid,
		MaxNestedLevels:  1024,
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
	}.DecMode())
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
