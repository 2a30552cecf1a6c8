package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/drivers/imu"
	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/internal/board/calibration"
	"github.com/cognet-robot/cognet/internal/commands/bringup"
	"github.com/cognet-robot/cognet/robot"
)

func calibrateCommand(a *app) *cobra.Command {
	command := group("calibrate", "Measure an IMU's errors, an arm's ranges or a camera's lens, and save them for the robot",
		imuCalibration("gyro", "Measure the gyro's bias, with the robot still", bringup.Calibrator.Gyro, nil),
		imuCalibration("accel", "Measure the accelerometer's offsets and scales, on six sides", bringup.Calibrator.Accel, bringup.SixSides),
		imuCalibration("mag", "Measure the robot's own magnetism, turning it every way", bringup.Calibrator.Mag, bringup.Tumbling),
		calibrateJointsCommand,
		calibrateCameraCommand,
	)(a)
	command.Long = `Measure an IMU's errors, an arm's ranges or a camera's lens. Stop the robot first.

The result is saved under the config's state_dir, and applied when the robot
next starts. A value in the config wins over a saved one, except that a joint
is never sent beyond its measured range.`
	return command
}

func calibrateJointsCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "joints CONFIG [JOINT...]", Short: "Measure the zeros and ranges of arm joints, moving them by hand", Args: cobra.MinimumNArgs(1)}
	return a.calibrating(command, nil, (*calibrationRun).joints)
}

// calibrationRun is one calibrate command, with its devices real or emulated.
type calibrationRun struct {
	bringup.Calibrator
	config   *robot.Config
	path     string
	emulated *bringup.Emulated // nil on a real robot

	saved   calibration.File // what this run added
	summary []string
}

// calibrating gives a command what all calibrations share. Handling is how the
// simulator moves the IMU for it.
func (a *app) calibrating(command *cobra.Command, handling emulate.MotionSource, measure func(*calibrationRun, context.Context, []string) error) *cobra.Command {
	load := a.configFlags(command)
	simulate := command.Flags().Bool("sim", false, "calibrate the emulated devices, which are moved for you; the result is kept apart")
	command.RunE = func(command *cobra.Command, args []string) error {
		config, err := load(args[0])
		if err != nil {
			return err
		}
		operator := &person{status: newStatusLine(a.stderr), in: a.stdin}
		run := &calibrationRun{config: config, path: calibration.Path(config.StateDir, *simulate), Calibrator: bringup.Calibrator{
			Env: a.boardEnv(), Extensions: a.extensions, Operator: operator,
		}}
		if err := calibration.Ready(run.path); err != nil {
			return err
		}
		if *simulate {
			if run.emulated, err = bringup.Emulate(config, a.emulators, handling); err != nil {
				return err
			}
			defer run.emulated.Close()
			run.Env.Clock, run.Env.Buses = run.emulated.Clock, run.emulated.Board().Buses
		}
		err = measure(run, command.Context(), args[1:])
		operator.status.end()
		return a.reportCalibration(run, err)
	}
	return command
}

// reportCalibration also says what the robot will make of the result.
func (a *app) reportCalibration(run *calibrationRun, err error) error {
	if _, is := errors.AsType[*failure](err); is {
		return err
	} else if len(run.summary) == 0 {
		return &failure{code: "not_calibrated", err: fmt.Errorf("%w\nNothing was saved", err)}
	}
	data := struct {
		File     string                        `json:"file"`
		IMUs     map[string]calibration.IMU    `json:"imus,omitempty"`
		Joints   map[string]calibration.Joint  `json:"joints,omitempty"`
		Cameras  map[string]calibration.Camera `json:"cameras,omitempty"`
		Warnings []string                      `json:"warnings"`
	}{run.path, run.saved.IMUs, run.saved.Joints, run.saved.Cameras, []string{}}
	summary := strings.Join(run.summary, "\n") + "\nsaved in " + run.path
	if r, refusal := robot.New(run.config, robot.Options{Sim: run.emulated != nil}); refusal != nil {
		err = errors.Join(err, errors.New("the robot will not start until this is corrected: "+refusal.Error()))
	} else {
		data.Warnings = slices.DeleteFunc(append(data.Warnings, r.Warnings()...), func(w string) bool { return !strings.Contains(w, "calibrat") })
	}
	if err != nil {
		return &failure{code: "partly_calibrated", err: fmt.Errorf("%s, but:\n%w", summary, err), data: data}
	}
	return a.print(data, func(w io.Writer) {
		fmt.Fprintln(w, summary)
		for _, warning := range data.Warnings {
			fmt.Fprintln(textOnly(a.stderr), "warning:", warning)
		}
	})
}

type imuStep func(bringup.Calibrator, context.Context, string, imu.Config) (imu.Calibration, error)

func imuCalibration(name, short string, step imuStep, handling emulate.MotionSource) func(*app) *cobra.Command {
	return func(a *app) *cobra.Command {
		command := &cobra.Command{Use: name + " CONFIG [IMU]", Short: short, Args: cobra.RangeArgs(1, 2)}
		return a.calibrating(command, handling, func(run *calibrationRun, ctx context.Context, names []string) error {
			return run.imu(ctx, step, names)
		})
	}
}

// chosenKey is the one device that was named, or the only one that there is.
func chosenKey(keys, names []string) (key string, ok bool) {
	if len(names) == 0 {
		names = keys
	}
	return names[0], len(names) == 1 && slices.Contains(keys, names[0])
}

func (run *calibrationRun) imu(ctx context.Context, step imuStep, names []string) error {
	keys := slices.Sorted(maps.Keys(run.config.IMUs))
	if len(keys) == 0 {
		return errors.New("the config has no IMU: add the one that cognet scan finds")
	}
	key, ok := chosenKey(keys, names)
	if !ok {
		return usageError("name one of the config's IMUs: %s", strings.Join(keys, ", "))
	}
	config := run.config.IMUs[key]
	run.Motors = run.config.Motors
	measured, err := step(run.Calibrator, ctx, key, config)
	if err != nil {
		return err
	}
	if err := calibration.Update(run.path, func(f *calibration.File) { f.IMUs[key] = f.IMUs[key].With(config.Chip, measured) }); err != nil {
		return err
	}
	result := calibration.IMU{Chip: config.Chip, Calibration: measured}
	run.saved.IMUs = map[string]calibration.IMU{key: result}
	for field, values := range result.Fields() {
		run.summary = append(run.summary, fmt.Sprintf("%s: %s %v", key, field, values))
	}
	return nil
}

func (run *calibrationRun) joints(ctx context.Context, names []string) error {
	arms := bringup.ArmJoints(run.config.Motors, run.Extensions.Catalog())
	if len(arms) == 0 {
		return errors.New("the config has no arm joint, and a wheel has no range: give servos mode: position or passive")
	}
	arms, err := onlyJoints(arms, names)
	if err != nil {
		return err
	}
	if run.emulated != nil {
		run.Operator = run.emulated.Hand(arms, run.Operator)
	}
	measured, unmoved := run.Joints(ctx, arms)
	if len(measured) == 0 {
		return unmoved
	}
	if err := calibration.Update(run.path, func(f *calibration.File) { maps.Copy(f.Joints, measured) }); err != nil {
		return err
	}
	run.saved.Joints = measured
	for _, section := range arms {
		for name, j := range section.Joints {
			if m, ok := measured[name]; ok {
				zero, low, high := m.Oriented(j.Reverse)
				run.summary = append(run.summary, fmt.Sprintf("%s: offset %.3f, min %.3f, max %.3f", name, zero, low-zero, high-zero))
			}
		}
	}
	slices.Sort(run.summary)
	run.Operator.Tell("The arm stays limp until the robot starts.")
	return unmoved
}
