// Stands in for a ROS 2 node on rmw_cyclonedds, with Cyclone's own encoder. It publishes /cmd_vel
// at 20 Hz, as a Twist and a TwistStamped in turn, and prints the speed that /odom tells.
#include <dds/dds.h>
#include <stdio.h>

#include "ros.h"

int main(void) {
	const dds_entity_t node = dds_create_participant(0, NULL, NULL);
	const dds_entity_t plain = dds_create_writer(node, dds_create_topic(node, &geometry_msgs_msg_dds__Twist__desc, "rt/cmd_vel", NULL, NULL), NULL, NULL);
	const dds_entity_t stamped = dds_create_writer(node, dds_create_topic(node, &geometry_msgs_msg_dds__TwistStamped__desc, "rt/cmd_vel", NULL, NULL), NULL, NULL);
	const dds_entity_t odom = dds_create_reader(node, dds_create_topic(node, &nav_msgs_msg_dds__Odometry__desc, "rt/odom", NULL, NULL), NULL, NULL);

	for (bool with_stamp = false;; with_stamp = !with_stamp) {
		const dds_time_t now = dds_time();
		const geometry_msgs_msg_dds__TwistStamped_ command = {
			.head = {.sec = now / DDS_NSECS_IN_SEC, .nanosec = now % DDS_NSECS_IN_SEC, .frame_id = "base_link"},
			.twist = {.linear = {0.1, 0, 0}, .angular = {0, 0, with_stamp ? 0.7 : 0.8}},
		};
		const dds_return_t written = with_stamp ? dds_write(stamped, &command) : dds_write(plain, &command.twist);
		if (written < 0) {
			fprintf(stderr, "cyclone_peer: %s\n", dds_strretcode(written));
			return 1;
		}

		void *loan = NULL;
		dds_sample_info_t info;
		if (dds_take(odom, &loan, &info, 1, 1) == 1) {
			const nav_msgs_msg_dds__Odometry_ *odometry = loan;
			if (info.valid_data) {
				fprintf(stderr, "odom %s %.2f\n", odometry->child_frame_id, odometry->twist.linear[0]);
			}
			dds_return_loan(odom, &loan, 1);
		}
		dds_sleepfor(DDS_MSECS(50));
	}
}
