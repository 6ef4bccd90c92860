# Threads in each kind of frame. It prints its pid when all are in place, and is then held still.
ARRIVED = Queue.new

module Shop
  class Cart
    def self.open = new.total

    def total
      "a1" =~ /\d/ # the match stands in for the method's entry
      [1].each { [2].map { rest } }
    end

    define_method(:defined) { long }

    # Lines are found in another way after the first 54 words of instructions.
    class_eval "def long\n#{"@sum = @sum.to_i + 1\n" * 80}spin\nend"
  end
end

def rest
  ARRIVED << true
  sleep
end

def spin
  ARRIVED << true
  nil while true
end

def resuming = Fiber.new { Enumerator.new { rest }.next }.resume

[-> { Shop::Cart.open }, -> { Shop::Cart.new.defined }, -> { resuming }].each do |work|
  Thread.new { work.call }
  ARRIVED.pop
end
Warning[:experimental] = false
Ractor.new { sleep }
puts Process.pid
$stdout.flush
sleep
