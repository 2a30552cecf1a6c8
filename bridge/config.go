package bridge

import "time"

// The values of Config.Broker that are not addresses.
const (
	Embedded = "embedded"
	Off      = "off"
)

// Config is the mqtt section of a robot's config.
type Config struct {
	Broker         string            `yaml:"broker" doc:"embedded, off, or a broker's address: tcp://, ssl://, ws:// or wss://."`
	Listen         string            `yaml:"listen" doc:"Where the embedded broker listens; port 0 picks a free one."`
	AllowAnonymous bool              `yaml:"allow_anonymous" doc:"Let the embedded broker listen beyond loopback without a password."`
	Username       string            `yaml:"username" doc:"The user to connect as; the embedded broker requires it of every client."`
	Password       string            `yaml:"password" secret:"true" doc:"That user's password, best given as ${VARIABLE}."`
	PasswordFile   string            `yaml:"password_file" path:"true" doc:"A file that holds the password."`
	TLS            TLS               `yaml:"tls" doc:"Certificates for an ssl:// or wss:// broker."`
	ClientID       string            `yaml:"client_id" doc:"A fixed client id, for a broker that demands one."`
	StopLink       bool              `yaml:"stop_link" doc:"Keep a second connection for stops alone, so that no flood delays one."`
	KeepAlive      time.Duration     `yaml:"keep_alive" doc:"How long the broker may fail to answer before the link is made anew, in whole seconds."`
	MaxDelay       time.Duration     `yaml:"max_delay" doc:"Commands that the network held up for longer than this are refused; a stop never is."`
	Rate           float64           `yaml:"rate" doc:"The most messages a second on one topic, unless export says otherwise."`
	Export         map[string]Export `yaml:"export" doc:"Settings for single components, by name; naming one exports it."`
	Import         []Import          `yaml:"import" doc:"Other robots' components, and other JSON topics, to bring into this world."`
	HomeAssistant  HomeAssistant     `yaml:"home_assistant" doc:"Home Assistant discovery."`
	NoRetain       bool              `yaml:"no_retain" doc:"Send nothing retained, not even the will, for a broker that forbids it."`
	MaxQoS         *int              `yaml:"max_qos" doc:"The highest QoS to send with, for a broker that forbids more: 0, 1 or 2."`
}

// TLS names PEM files.
type TLS struct {
	CA   string `yaml:"ca" path:"true" doc:"The authority that signed the broker's certificate; the system's by default."`
	Cert string `yaml:"cert" path:"true" doc:"This robot's certificate, if the broker asks for one."`
	Key  string `yaml:"key" path:"true" doc:"That certificate's private key."`
}

// Export says how one component goes out.
type Export struct {
	Enabled *bool         `yaml:"enabled" doc:"False keeps the component off MQTT."`
	Rate    float64       `yaml:"rate" doc:"The most messages a second for each entity, 0.001 to 1000."`
	QoS     int           `yaml:"qos" doc:"MQTT's quality of service: 0, 1 or 2."`
	Retain  *bool         `yaml:"retain" doc:"Have the broker keep the last value for new subscribers."`
	Full    bool          `yaml:"full" doc:"Send large arrays themselves instead of their digests."`
	Repeat  time.Duration `yaml:"repeat" doc:"Send a value again after this long, even if it has not changed."`
	Backlog int           `yaml:"backlog" doc:"How many messages to keep during an outage, and send after it."`
}

// Import brings in either another robot's components or one JSON topic.
type Import struct {
	Robot      string            `yaml:"robot" doc:"The other robot's name, or * for every other robot."`
	Components []string          `yaml:"components" doc:"Its components to bring in: body/pose becomes peer/body-pose."`
	Topic      string            `yaml:"topic" doc:"A topic that carries JSON; it may hold + wildcards."`
	Entity     string            `yaml:"entity" doc:"The entity for that topic; the levels matched by + are added to it."`
	Component  string            `yaml:"component" doc:"The component that the topic's messages become."`
	Fields     map[string]string `yaml:"fields" doc:"That component's fields, each number, boolean or string, unless it is declared in code."`
	Status     string            `yaml:"status" doc:"A topic on which the source says online or offline."`
	Timeout    time.Duration     `yaml:"timeout" doc:"Silence for this long also marks the source offline."`
	Paths      map[string]string `yaml:"paths" doc:"Where in a message a field is, such as DS18B20.Temperature, if its name does not find it."`
}

// HomeAssistant describes the robot to Home Assistant.
type HomeAssistant struct {
	Enabled    bool     `yaml:"enabled" doc:"Announce the robot as a device."`
	Prefix     string   `yaml:"prefix" doc:"Home Assistant's discovery prefix."`
	BirthTopic string   `yaml:"birth_topic" doc:"Where Home Assistant says that it has started."`
	Rate       float64  `yaml:"rate" doc:"The most updates a second for each sensor."`
	Sensors    []string `yaml:"sensors" doc:"More components, or single fields such as body/imu.temperature, to offer as sensors."`
	Speed      float64  `yaml:"speed" doc:"The speed of the forward and back buttons, in m/s."`
	TurnRate   float64  `yaml:"turn_rate" doc:"The speed of the left and right buttons, in rad/s."`
}

// SetDefaults fills in what a config may leave out.
func (c *Config) SetDefaults() {
	*c = Config{
		Broker: Embedded, Listen: "127.0.0.1:1883", StopLink: true, KeepAlive: 5 * time.Second, MaxDelay: time.Second, Rate: 10,
		HomeAssistant: HomeAssistant{Prefix: "homeassistant", BirthTopic: "homeassistant/status", Rate: 1, Speed: 0.2, TurnRate: 0.8},
	}
}
