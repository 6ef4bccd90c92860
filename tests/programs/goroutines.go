// Spends a while in each of the places where a Go stack is hard to walk.
package main

import (
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"
)

var sink int

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

//go:noinline
func repeat(work func()) {
	for end := cpuTime() + 80*time.Millisecond; cpuTime() < end; {
		work()
	}
}

// A leaf without a frame, so the frame pointer passes over its caller.
//
//go:noinline
func spin() (x int) {
	for i := 0; i < 200000; i++ {
		x = (x*31 + i) % 1000003
	}
	return x
}

func inner() int  { return spin() + 1 } // line 37
func middle() int { return inner() + 1 }
func inlining()   { sink += middle() }

//go:noinline
func sum[T int | float64](zero T) T { return zero + T(spin()) }
func generic()                      { sink += int(sum(0.5)) }

type größe struct{ n int }

//go:noinline
func (g *größe) messen() { g.n += spin() }
func method()            { new(größe).messen() }

//go:noinline
func wide(depth int) int {
	var room [32 << 10]byte
	room[sink&0xfff] = byte(depth)
	if depth == 0 {
		return spin()
	}
	return wide(depth-1) + int(room[depth])
}
func wideFrames() { sink += wide(2) }

//go:noinline
func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func growing() {
	done := make(chan int)
	go func() { done <- descend(50) }()
	<-done
}

func clock() {
	for i := 0; i < 5000; i++ {
		sink += time.Now().Nanosecond()
	}
}

type node struct{ next *node }

var nodes *node

func collecting() {
	for i := 0; i < 20000; i++ {
		nodes = &node{nodes}
	}
	runtime.GC()
}

func worker(group *sync.WaitGroup) {
	spin()
	group.Done()
}

func workers() {
	var group sync.WaitGroup
	group.Add(4)
	for i := 0; i < 4; i++ {
		go worker(&group)
	}
	group.Wait()
}

var phases = []func(){inlining, generic, method, wideFrames, growing, clock, collecting, workers}

func main() {
	for len(os.Args) > 1 {
		inlining()
	}
	for _, phase := range phases {
		repeat(phase)
	}
}
