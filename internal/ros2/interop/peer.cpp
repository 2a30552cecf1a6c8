// Stands in for a ROS 2 node. It is Fast DDS with its default transports, as under
// rmw_fastrtps, and passes messages as hexadecimal without looking into them.
//
// Usage: peer DOMAIN
//
// It reads lines of                    and prints lines of
//   sub TOPIC TYPE reliable|best|latched   writer|reader TOPIC TYPE USER_DATA
//   pub TOPIC TYPE AGE_MS HEX              data TOPIC HEX
#include <chrono>
#include <cstring>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <iostream>
#include <map>
#include <mutex>
#include <sstream>

namespace {

using namespace eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;
using Bytes = std::vector<unsigned char>;

void print(const std::string &line) {
	static std::mutex printing;
	const std::lock_guard<std::mutex> lock(printing);
	std::cout << line << std::endl;
}

std::string to_hex(const Bytes &bytes) {
	std::string hex;
	for (const unsigned char byte : bytes) {
		hex += "0123456789abcdef"[byte >> 4];
		hex += "0123456789abcdef"[byte & 15];
	}
	return hex;
}

Bytes from_hex(const std::string &hex) {
	Bytes bytes;
	for (size_t i = 0; i + 1 < hex.size(); i += 2) {
		bytes.push_back(static_cast<unsigned char>(std::stoi(hex.substr(i, 2), nullptr, 16)));
	}
	return bytes;
}

class RawType : public TopicDataType {
public:
	explicit RawType(const std::string &name) {
		setName(name.c_str());
		m_typeSize = 1024;
		m_isGetKeyDefined = false;
		auto_fill_type_information(false);
		auto_fill_type_object(false);
	}

	bool serialize(void *data, rtps::SerializedPayload_t *payload) override {
		const Bytes &bytes = *static_cast<Bytes *>(data);
		if (bytes.size() > payload->max_size) {
			return false;
		}
		std::memcpy(payload->data, bytes.data(), bytes.size());
		payload->length = static_cast<uint32_t>(bytes.size());
		return true;
	}

	bool deserialize(rtps::SerializedPayload_t *payload, void *data) override {
		static_cast<Bytes *>(data)->assign(payload->data, payload->data + payload->length);
		return true;
	}

	std::function<uint32_t()> getSerializedSizeProvider(void *data) override {
		return [data] { return static_cast<uint32_t>(static_cast<Bytes *>(data)->size()); };
	}

	void *createData() override { return new Bytes; }
	void deleteData(void *data) override { delete static_cast<Bytes *>(data); }
	bool getKey(void *, rtps::InstanceHandle_t *, bool) override { return false; }
};

template <typename Endpoint> void print_endpoint(const DomainParticipant *self, const std::string &kind, const Endpoint &endpoint) {
	if (endpoint.guid().guidPrefix == self->guid().guidPrefix) {
		return;
	}
	const Bytes &user_data = endpoint.m_qos.m_userData.data_vec();
	print(kind + " " + endpoint.topicName().to_string() + " " + endpoint.typeName().to_string() + " " + std::string(user_data.begin(), user_data.end()));
}

class Listener : public DomainParticipantListener {
	void on_publisher_discovery(DomainParticipant *self, rtps::WriterDiscoveryInfo &&found) override {
		if (found.status == rtps::WriterDiscoveryInfo::DISCOVERED_WRITER) {
			print_endpoint(self, "writer", found.info);
		}
	}

	void on_subscriber_discovery(DomainParticipant *self, rtps::ReaderDiscoveryInfo &&found) override {
		if (found.status == rtps::ReaderDiscoveryInfo::DISCOVERED_READER) {
			print_endpoint(self, "reader", found.info);
		}
	}

	void on_data_available(DataReader *reader) override {
		Bytes bytes;
		SampleInfo info;
		while (reader->take_next_sample(&bytes, &info) == ReturnCode_t::RETCODE_OK) {
			if (info.valid_data) {
				print("data " + reader->get_topicdescription()->get_name() + " " + to_hex(bytes));
			}
		}
	}
};

class Node {
public:
	explicit Node(DomainId_t domain)
	    : participant(DomainParticipantFactory::get_instance()->create_participant(domain, PARTICIPANT_QOS_DEFAULT, &listener, StatusMask::data_available())),
	      publisher(participant->create_publisher(PUBLISHER_QOS_DEFAULT)), subscriber(participant->create_subscriber(SUBSCRIBER_QOS_DEFAULT)) {}

	bool subscribe(const std::string &name, const std::string &type, const std::string &kind) {
		DataReaderQos qos;
		qos.reliability().kind = kind == "best" ? BEST_EFFORT_RELIABILITY_QOS : RELIABLE_RELIABILITY_QOS;
		qos.durability().kind = kind == "latched" ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
		qos.history().depth = 10;
		qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
		return subscriber->create_datareader(make_topic(name, type), qos) != nullptr;
	}

	// The writer is reliable and volatile, as ROS's is by default.
	bool publish(const std::string &name, const std::string &type, std::chrono::milliseconds age, Bytes bytes) {
		DataWriter *&writer = writers[name];
		if (writer == nullptr) {
			DataWriterQos qos;
			qos.durability().kind = VOLATILE_DURABILITY_QOS;
			writer = publisher->create_datawriter(make_topic(name, type), qos);
		}
		const std::chrono::duration<long double> date = (std::chrono::system_clock::now() - age).time_since_epoch();
		return writer != nullptr && writer->write_w_timestamp(&bytes, HANDLE_NIL, eprosima::fastrtps::Time_t(date.count())) == ReturnCode_t::RETCODE_OK;
	}

private:
	Topic *make_topic(const std::string &name, const std::string &type) {
		if (participant->find_type(type).empty()) {
			TypeSupport(new RawType(type)).register_type(participant);
		}
		return participant->create_topic(name, type, TOPIC_QOS_DEFAULT);
	}

	Listener listener;
	DomainParticipant *participant;
	Publisher *publisher;
	Subscriber *subscriber;
	std::map<std::string, DataWriter *> writers;
};

} // namespace

int main(int argc, char **argv) {
	if (argc != 2) {
		std::cerr << "usage: peer DOMAIN\n";
		return 2;
	}
	Node node(static_cast<DomainId_t>(std::stoi(argv[1])));
	for (std::string line; std::getline(std::cin, line);) {
		std::string verb, topic, type, argument, hex;
		std::istringstream(line) >> verb >> topic >> type >> argument >> hex;
		const bool done = verb == "sub" ? node.subscribe(topic, type, argument) : node.publish(topic, type, std::chrono::milliseconds(std::stoi(argument)), from_hex(hex));
		if (!done) {
			std::cerr << "peer: this failed: " << line << "\n";
			std::_Exit(1);
		}
	}
	std::_Exit(0); // Fast DDS's threads may still be calling the listener
}
