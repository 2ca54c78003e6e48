// Findings is an example of a client of Galley's API. It imports a manuscript
// into a project, and prints the findings each time that they change.
//
//	GALLEY_TOKEN=… go run ./docs/examples/findings tidewater draft.md
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gorilla/websocket"
)

// problem is an error of the API.
type problem struct{ Code, Message string }

func (p *problem) Error() string { return p.Code + ": " + p.Message }

// frame is an answer or an event on the websocket.
type frame struct {
	Error *problem
	Event string
	Data  json.RawMessage
}

type job struct {
	ID    string
	Error *problem
}

type client struct{ api, token, project string }

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: findings PROJECT FILE")
	}
	api := cmp.Or(os.Getenv("GALLEY_URL"), "http://127.0.0.1:8420") + "/api/v1"
	log.Fatal(client{api, os.Getenv("GALLEY_TOKEN"), os.Args[1]}.follow(os.Args[2]))
}

// follow runs until something fails or the gateway stops.
func (c client) follow(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Subscribe first, so that no event of the import is missed.
	socket, err := c.subscribe()
	if err != nil {
		return err
	}
	defer socket.Close()
	var started job
	if err := c.call("POST", "imports?filename="+url.QueryEscape(filepath.Base(path)), file, &started); err != nil {
		return err
	}
	for {
		var next frame
		if err := socket.ReadJSON(&next); err != nil {
			return err
		}
		switch next.Event {
		case "job.succeeded", "job.failed":
			var ended job
			if err = json.Unmarshal(next.Data, &ended); err != nil || ended.ID != started.ID {
				break
			} else if ended.Error != nil {
				return ended.Error
			}
			err = c.showFindings()
		case "findings.changed", "resync":
			err = c.showFindings()
		}
		if err != nil {
			return err
		}
	}
}

// subscribe sends the token as a page on another origin would.
func (c client) subscribe() (*websocket.Conn, error) {
	dialer := websocket.Dialer{Subprotocols: []string{"galley.v1", "bearer." + c.token}}
	socket, response, err := dialer.Dial(strings.Replace(c.api, "http", "ws", 1)+"/ws", nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		return nil, problemOf(response)
	} else if err != nil {
		return nil, err
	}
	var answer frame
	if err = socket.WriteJSON(map[string]string{"id": "1", "op": "subscribe", "project_id": c.project}); err == nil {
		err = socket.ReadJSON(&answer)
	}
	if answer.Error != nil {
		err = answer.Error
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return socket, nil
}

// showFindings prints the errors and warnings, page by page.
func (c client) showFindings() error {
	for count, cursor := 0, ""; ; {
		var page struct {
			Items []struct {
				SceneID                  string `json:"scene_id"`
				Line                     int
				Severity, Message, Quote string
			}
			Next string
		}
		if err := c.call("GET", "findings?severity=error,warning&cursor="+url.QueryEscape(cursor), nil, &page); err != nil {
			return err
		}
		for _, f := range page.Items {
			fmt.Printf("%s:%d: %s: %s (%q)\n", f.SceneID, f.Line, f.Severity, f.Message, f.Quote)
		}
		if count, cursor = count+len(page.Items), page.Next; cursor == "" {
			fmt.Printf("%d open\n\n", count)
			return nil
		}
	}
}

// call sends a request to one of the project's routes, and decodes the answer.
func (c client) call(method, route string, body io.Reader, answer any) error {
	request, err := http.NewRequest(method, c.api+"/projects/"+url.PathEscape(c.project)+"/"+route, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return problemOf(response)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

func problemOf(response *http.Response) error {
	var p problem
	if json.NewDecoder(response.Body).Decode(&p) != nil {
		return errors.New(response.Status) // A proxy has answered.
	}
	return &p
}
