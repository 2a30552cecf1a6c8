package bridge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func TestConfigMistakesNameTheirKeyAndFix(t *testing.T) {
	for section, want := range map[string]string{
		"broker: localhost":                         "broker: not a broker",
		"broker: 'tcp://me:sesame@host'":            "use username and password",
		"listen: ':1883'":                           "allow_anonymous",
		"listen: '1883'":                            "not a host and port",
		"listen: 'ws://host/?token=sesame'":         "belongs in broker",
		"broker: 'ws://host/?a=1', token=sesame":    "token: write a key and its value as",
		"password: sesame":                          "set username",
		"broker: 'tcp://host', tls: {ca: ca.pem}":   "not encrypted",
		"broker: 'ssl://host', tls: {cert: me.pem}": "give both",
		"rate: 0":                                         "rate: must be from",
		"export: {body/psoe: {}}":                         `did you mean "body/pose"?`,
		"export: {pose: {qos: 3}}":                        "no QoS 3",
		"export: {pose: {}, body/pose: {}}":               "listed twice",
		"import: [{robot: a}]":                            "import[0].components: nothing to import",
		"import: [{robot: a, components: [nope]}]":        `import[0].components[0]: there is no component "nope"`,
		"import: [{topic: a/#, entity: a}]":               "# is not allowed",
		"import: [{topic: a, entity: a, component: x/y}]": "list its fields",
		"home_assistant: {enabled: true}":                 "MQTT 5",
		"home_assistant: {sensors: [pose.headng]}":        `did you mean "heading"?`,
	} {
		if _, err := plan(section); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v, want %s", section, err, want)
		}
	}
	for _, section := range []string{"broker: off", "listen: '[::1]:1883'", "listen: ':1883', allow_anonymous: true", "listen: ':1883', username: a, password: b"} {
		if _, err := plan(section); err != nil {
			t.Errorf("%s: %v", section, err)
		}
	}
}

func TestAUserWithoutAPasswordOpensNoBroker(t *testing.T) {
	if err := newRig(t, "rover", "username: me").Start(); err == nil || !strings.Contains(err.Error(), "mqtt.password: ") {
		t.Fatal(err)
	}
}

func TestAPasswordFileIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "password")
	section := fmt.Sprintf("username: me, password_file: %q", path)
	for text, valid := range map[string]bool{
		"\uFEFFpw\r\n": true, "\xff\xfep\x00w\x00\n\x00": true, "\n": false, "My password\npw\n": false,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if valid {
			login := func(o *mqtt.ClientOptions) { o.SetUsername("me").SetPassword("pw") }
			mqtttest.Connect(t, startRig(t, "rover", section).Address(), status, login).Await(status, "online")
		} else if err := newRig(t, "rover", section).Start(); err == nil || !strings.Contains(err.Error(), "the password alone") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
