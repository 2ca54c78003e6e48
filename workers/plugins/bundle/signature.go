package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

// verify names the first signer that is in the keyring. Signatures by other keys
// are passed over, but a bad one by a known key is never.
func verify(keyring, signed []byte, signatures []string) (signer string, err error) {
	keys, err := readKeyring(keyring)
	if err != nil {
		return "", fmt.Errorf("the keyring cannot be read; make it with gpg --export: %w", err)
	}
	for _, signature := range signatures {
		key, err := openpgp.CheckArmoredDetachedSignature(keys, bytes.NewReader(signed), strings.NewReader(signature), nil)
		if _, mismatch := errors.AsType[pgperrors.SignatureError](err); mismatch {
			return "", errors.New("the signature does not match the manifest: its permissions, its checksum or another field changed after it was signed")
		} else if errors.Is(err, pgperrors.ErrUnknownIssuer) {
			continue
		} else if err != nil {
			return "", fmt.Errorf("the signature is not valid: %w", err)
		}
		if signer == "" {
			signer = fmt.Sprintf("%X", key.PrimaryKey.Fingerprint)
			if identity := key.PrimaryIdentity(); identity != nil {
				signer += " " + identity.Name
			}
		}
	}
	if signer == "" {
		return "", errors.New("the signature was made with a key that is not in the keyring")
	}
	return signer, nil
}

// readKeyring takes binary keys, or any number of armoured blocks.
func readKeyring(keyring []byte) (keys openpgp.EntityList, err error) {
	const begin = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	blocks := strings.Split(string(keyring), begin)[1:]
	if len(blocks) == 0 {
		return openpgp.ReadKeyRing(bytes.NewReader(keyring))
	}
	for _, block := range blocks {
		more, err := openpgp.ReadArmoredKeyRing(strings.NewReader(begin + block))
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}
