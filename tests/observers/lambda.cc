// Two threads queue for a lock in a lambda, which is inlined into the standard library's code.
#include <mutex>
#include <thread>

static std::mutex mutex;
static volatile double sink;

__attribute__((noinline)) static void compute() {
    for (int step = 0; step < 2000000; step++)
        sink = sink * 0.999 + 0.5;
}

int main(int argc, char **) {
    auto queue = [&] {
        for (int round = 0; round < 10 / argc; round++) {
            compute();
            std::lock_guard<std::mutex> held(mutex); /* lock */
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    };
    std::thread first(queue), second(queue);
    first.join();
    second.join();
}
