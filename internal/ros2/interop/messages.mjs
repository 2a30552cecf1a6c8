// ROS 2's messages by Foxglove's definitions and codec, which share nothing with the bridge's.
import { createHash } from "node:crypto";
import common from "@foxglove/rosmsg-msgs-common";
import { MessageReader, MessageWriter } from "@foxglove/rosmsg2-serialization";

const definitions = common.ros2jazzy;
const withOthers = (type) => [definitions[type], ...Object.values(definitions)];
const readers = {};

export const ddsName = (type) => `${type.replace("/", "::msg::dds_::")}_`;

export function decode(type, bytes) {
  readers[type] ??= new MessageReader(withOthers(type));
  return readers[type].readMessage(bytes);
}

export const encode = (type, message) => Buffer.from(new MessageWriter(withOthers(type)).writeMessage(message));

// From type_description_interfaces/FieldType.
const typeIDs = { int8: 2, uint8: 3, uint16: 5, int32: 6, uint32: 7, float32: 10, float64: 11, bool: 15, string: 17 };
const nestedID = 1, arrayOffset = 48, sequenceOffset = 144;
const fullName = (type) => type.replace("/", "/msg/");

// typeHash works out a type's RIHS01 hash from its definition.
export function typeHash(type) {
  const described = new Map();
  const describe = (name) => {
    const fields = definitions[name].definitions.filter((field) => !field.isConstant).map((field) => {
      const nested = field.type === "time" ? "builtin_interfaces/Time" : field.isComplex ? field.type : "";
      if (nested) describe(nested);
      const offset = field.arrayLength ? arrayOffset : field.isArray ? sequenceOffset : 0;
      const id = (nested ? nestedID : typeIDs[field.type]) + offset;
      return { name: field.name, type: { type_id: id, capacity: field.arrayLength ?? 0, string_capacity: 0, nested_type_name: fullName(nested) } };
    });
    described.set(name, { type_name: fullName(name), fields });
  };
  describe(type);
  const others = [...described.keys()].filter((name) => name !== type).sort().map((name) => described.get(name));
  const text = JSON.stringify({ type_description: described.get(type), referenced_type_descriptions: others });
  return `RIHS01_${createHash("sha256").update(text.replace(/[,:]/g, "$& ")).digest("hex")}`;
}
