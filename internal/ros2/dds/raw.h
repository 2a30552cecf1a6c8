// A type for Cyclone DDS whose messages are bytes in CDR, which it does not look into.
#pragma once

#include <dds/dds.h>

// raw_topic makes a topic of such a type.
dds_entity_t raw_topic(dds_entity_t participant, const char *name, const char *type_name);

// raw_write publishes a copy of a message.
dds_return_t raw_write(dds_entity_t writer, const void *message, size_t size);

// raw_take copies the start of a reader's next message, and returns how many bytes that
// was, or -1 if there is none.
int raw_take(dds_entity_t reader, void *into, size_t room, dds_time_t *published);
