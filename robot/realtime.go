package robot

// Realtime asks the kernel for steadier ticks. What is not permitted is logged
// with its fix, and the robot runs without it.
type Realtime struct {
	Priority   int  `yaml:"priority" min:"0" max:"99" doc:"The tick's SCHED_FIFO priority, 1 to 99; 0 leaves it an ordinary thread."`
	CPU        *int `yaml:"cpu" min:"0" max:"1023" doc:"The core to keep the tick on, counted from 0."`
	LockMemory bool `yaml:"lock_memory" doc:"Keep the program's memory from being paged out."`
}
