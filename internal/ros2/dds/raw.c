//go:build ros2

#include "raw.h"

#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/ddsi_sertype.h>
#include <dds/ddsi/q_radmin.h>
#include <string.h>

// sample is what dds_write is given.
struct sample {
	const void *bytes;
	size_t size;
};

// message is what Cyclone keeps and sends.
struct message {
	struct ddsi_serdata base;
	size_t size;
	unsigned char bytes[];
};

static const struct message *message_of(const struct ddsi_serdata *data) { return (const struct message *)data; }

// new_message returns zeros, rounded up to the four bytes in which Cyclone reads. dds_alloc never fails.
static struct message *new_message(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, size_t size) {
	size = (size + 3) & ~(size_t)3;
	struct message *m = dds_alloc(sizeof *m + size);
	ddsi_serdata_init(&m->base, type, kind);
	m->base.hash = type->serdata_basehash;
	m->size = size;
	return m;
}

// from_fragments joins what was received. The fragments are in order, and may overlap.
static struct ddsi_serdata *from_fragments(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, const struct nn_rdata *fragment, size_t size) {
	struct message *m = new_message(type, kind, size);
	for (; fragment != NULL; fragment = fragment->nextfrag) {
		size_t end = fragment->maxp1 < size ? fragment->maxp1 : size;
		if (fragment->min < end) {
			memcpy(m->bytes + fragment->min, NN_RMSG_PAYLOADOFF(fragment->rmsg, NN_RDATA_PAYLOAD_OFF(fragment)), end - fragment->min);
		}
	}
	return &m->base;
}

static struct ddsi_serdata *from_pieces(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, ddsrt_msg_iovlen_t count, const ddsrt_iovec_t *pieces, size_t size) {
	struct message *m = new_message(type, kind, size);
	size_t filled = 0;
	for (ddsrt_msg_iovlen_t i = 0; i < count; i++) {
		size_t length = pieces[i].iov_len < size - filled ? pieces[i].iov_len : size - filled;
		memcpy(m->bytes + filled, pieces[i].iov_base, length);
		filled += length;
	}
	return &m->base;
}

// No ROS type has a key, so every key is the same: an empty message.
static struct ddsi_serdata *from_keyhash(const struct ddsi_sertype *type, const struct ddsi_keyhash *hash) {
	(void)hash;
	return &new_message(type, SDK_KEY, 4)->base;
}

static struct ddsi_serdata *from_sample(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, const void *given) {
	if (kind != SDK_DATA) {
		return from_keyhash(type, NULL);
	}
	const struct sample *sample = given;
	struct message *m = new_message(type, kind, sample->size);
	memcpy(m->bytes, sample->bytes, sample->size);
	return &m->base;
}

static struct ddsi_serdata *to_key(const struct ddsi_serdata *data) {
	struct ddsi_serdata *key = from_keyhash(data->type, NULL);
	key->type = NULL;
	return key;
}

static bool same_key(const struct ddsi_serdata *a, const struct ddsi_serdata *b) {
	(void)a, (void)b;
	return true;
}

static void get_keyhash(const struct ddsi_serdata *data, struct ddsi_keyhash *hash, bool md5) {
	(void)data, (void)md5;
	memset(hash, 0, sizeof *hash);
}

static uint32_t get_size(const struct ddsi_serdata *data) { return (uint32_t)message_of(data)->size; }

static void copy_out(const struct ddsi_serdata *data, size_t offset, size_t size, void *into) { memcpy(into, message_of(data)->bytes + offset, size); }

static struct ddsi_serdata *lend(const struct ddsi_serdata *data, size_t offset, size_t size, ddsrt_iovec_t *loan) {
	loan->iov_base = (void *)(message_of(data)->bytes + offset);
	loan->iov_len = size;
	return ddsi_serdata_ref(data);
}

static void end_loan(struct ddsi_serdata *data, const ddsrt_iovec_t *loan) {
	(void)loan;
	ddsi_serdata_unref(data);
}

static void free_message(struct ddsi_serdata *data) { dds_free(data); }

static size_t print(const struct ddsi_sertype *type, const struct ddsi_serdata *data, char *into, size_t room) {
	(void)type, (void)data;
	memset(into, 0, room);
	return 0;
}

// The operations that are left out make samples from messages, which only dds_read and dds_take need.
static const struct ddsi_serdata_ops message_ops = {
	.eqkey = same_key,
	.get_size = get_size,
	.from_ser = from_fragments,
	.from_ser_iov = from_pieces,
	.from_keyhash = from_keyhash,
	.from_sample = from_sample,
	.to_ser = copy_out,
	.to_ser_ref = lend,
	.to_ser_unref = end_loan,
	.to_untyped = to_key,
	.free = free_message,
	.print = print,
	.get_keyhash = get_keyhash,
};

static void free_type(struct ddsi_sertype *type) {
	ddsi_sertype_fini(type);
	dds_free(type);
}

// Cyclone compares the names itself, and these types differ in nothing else.
static bool same_type(const struct ddsi_sertype *a, const struct ddsi_sertype *b) {
	(void)a, (void)b;
	return true;
}

static uint32_t hash_type(const struct ddsi_sertype *type) {
	(void)type;
	return 0;
}

static const struct ddsi_sertype_ops type_ops = {.version = ddsi_sertype_v0, .free = free_type, .equal = same_type, .hash = hash_type};

dds_entity_t raw_topic(dds_entity_t participant, const char *name, const char *type_name) {
	struct ddsi_sertype *type = dds_alloc(sizeof *type);
	ddsi_sertype_init_flags(type, type_name, &type_ops, &message_ops, DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
	type->allowed_data_representation = DDS_DATA_REPRESENTATION_FLAG_XCDR1;
	dds_entity_t topic = dds_create_topic_sertype(participant, name, &type, NULL, NULL, NULL);
	if (topic < 0) {
		free_type(type);
	}
	return topic;
}

dds_return_t raw_write(dds_entity_t writer, const void *message, size_t size) {
	const struct sample sample = {.bytes = message, .size = size};
	return dds_write(writer, &sample);
}

int raw_take(dds_entity_t reader, void *into, size_t room, dds_time_t *published) {
	struct ddsi_serdata *data = NULL;
	dds_sample_info_t info;
	while (dds_takecdr(reader, &data, 1, &info, DDS_ANY_STATE) == 1) {
		int size = -1;
		if (info.valid_data) { // or else it only tells that a writer has left
			size = (int)(get_size(data) < room ? get_size(data) : room);
			copy_out(data, 0, (size_t)size, into);
			*published = info.source_timestamp;
		}
		ddsi_serdata_unref(data);
		if (size >= 0) {
			return size;
		}
	}
	return -1;
}
