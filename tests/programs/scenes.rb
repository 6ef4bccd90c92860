# Each argument names a scene, which spends a fixed amount of CPU on a known path.
require "fiddle"

def cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)

def count
  i = 0
  i += 1 while i < 20_000 # counting
end

def spin(seconds = 0.06)
  stop = cpu + seconds
  count while cpu < stop # spinning
end

module Shop
  module Pricing
    def price = spin
  end

  class Cart
    include Pricing

    def self.open = new.total

    def total
      "matched" =~ /match/ # hides the method's entry behind $~
      [1].each_with_index { 1.upto(1) { price } }
    end

    define_method(:größe) { spin }
  end
end

def classes = Shop::Cart.open
def defined_method = Shop::Cart.new.größe
def anonymous = Class.new { def nameless = spin }.new.nameless

# One text, and so one sequence of instructions, for the methods of two classes.
Left, Right = Array.new(2) { Class.new { def twin = spin } }
def twins = [Left, Right].each { _1.new.twin }

def descend(depth) = depth.zero? ? spin : descend(depth - 1)
def recursion = descend(300)

def rescuing
  raise "trouble"
rescue RuntimeError
  spin
end

def in_thread = spin
def threads = Array.new(2) { Thread.new { in_thread } }.each(&:join)

def in_ractor = spin

def ractors
  Warning[:experimental] = false
  Ractor.new { in_ractor }.take
end

def produce(out) = 2.times { out << spin(0.03) }

def enumerator
  numbers = Enumerator.new { produce(_1) }
  2.times { numbers.next }
end

def in_child = spin(0.15)
def forking = Process.wait(fork { in_child })

def compare = spin(0.06).then { 0 }

# Ruby calls C, which calls Ruby.
def calls_back
  pointer = Fiddle::TYPE_VOIDP
  size = Fiddle::TYPE_SIZE_T
  qsort = Fiddle::Function.new(Fiddle::Handle::DEFAULT["qsort"], [pointer, size, size, pointer],
                               Fiddle::TYPE_VOID)
  order = Fiddle::Closure::BlockCaller.new(Fiddle::TYPE_INT, [pointer, pointer]) { compare }
  qsort.call(+"ba", 2, 1, order)
end

def compressing
  require "zlib"
  noise = Random.bytes(200_000)
  stop = cpu + 0.1
  Zlib.deflate(noise) while cpu < stop
end

# Each method is freed before the next is made, which is then likely to get its addresses.
def short_lived
  6.times do |i|
    Object.class_eval("def made#{i} = marked#{i}", "made#{i}.rb")
    Object.class_eval("def marked#{i} = spin(0.02)")
    send("made#{i}")
    Object.remove_method("made#{i}", "marked#{i}")
    GC.start
  end
end

def moved = spin

def compacting
  moved
  GC.compact
  moved
end

def napping = sleep
def reading = $stdin.read

# Runs until its input ends.
def serve
  Thread.new { napping }
  Thread.new { loop { spin(0.01).then { sleep 0.01 } } }
  puts "ready"
  $stdout.flush
  reading
end

ARGV.each { send(_1) }
