package proc

import (
	"os"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// libSystem is called through purego, so that the programs need no cgo. Every macOS has it.
var libSystem = sync.OnceValue(func() uintptr {
	library, _ := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY)
	return library
})

func function[F any](name string) (f F) {
	purego.RegisterLibFunc(&f, libSystem(), name)
	return f
}

// taskInfo is struct proc_taskinfo of sys/proc_info.h.
type taskInfo struct {
	_              [6]uint64
	_              [10]int32
	runningThreads int32
	_              int32
}

var pidInfo = sync.OnceValue(func() func(pid, flavor int32, arg uint64, info *taskInfo, size int32) int32 {
	return function[func(int32, int32, uint64, *taskInfo, int32) int32]("proc_pidinfo")
})

// runningThreads is 0 also for another user's process, such as sudo, of which the kernel says nothing.
func runningThreads(pid int) int {
	const taskInfoFlavor = 4
	var info taskInfo
	pidInfo()(int32(pid), taskInfoFlavor, 0, &info, int32(unsafe.Sizeof(info)))
	return int(info.runningThreads)
}

// OutliveLogin moves this process and its later children from the login's bootstrap namespace to the
// user's. The first ends at a logout, and with it DNS and the lookup of users. A failure changes nothing.
func OutliveLogin() {
	const bootstrapPort = 4 // TASK_BOOTSTRAP_PORT
	for _, private := range []string{"bootstrap_get_root", "bootstrap_look_up_per_user"} {
		if _, err := purego.Dlsym(libSystem(), private); err != nil {
			return
		}
	}
	task := function[func() uint32]("mach_task_self")()
	var login, root, user uint32
	cached, err := purego.Dlsym(libSystem(), "bootstrap_port")
	if err == nil &&
		function[func(uint32, int32, *uint32) int32]("task_get_special_port")(task, bootstrapPort, &login) == 0 &&
		function[func(uint32, *uint32) int32]("bootstrap_get_root")(login, &root) == 0 &&
		function[func(uint32, uintptr, uint32, *uint32) int32]("bootstrap_look_up_per_user")(root, 0, uint32(os.Getuid()), &user) == 0 &&
		function[func(uint32, int32, uint32) int32]("task_set_special_port")(task, bootstrapPort, user) == 0 {
		function[func(uintptr, *uint32, uintptr)]("memcpy")(cached, &user, unsafe.Sizeof(user))
	}
}
