// RUN: %expect %s
#include <chrono>
#include <ctime>
#include <omp.h>
#include <sys/time.h>

using Clock = std::chrono::steady_clock;
__global__ void work(float *x) { x[threadIdx.x] = 0; }
void unknown();

auto withChrono(float *x) {
  const auto start = Clock::now();
  work<<<1, 32>>>(x);
  return Clock::now() - start; // default: unsynchronized-timing: without waiting for 'work'
}

double withOpenMp(float *x) {
  const double start = omp_get_wtime();
  for (int i = 0; i < 10; ++i) work<<<1, 32>>>(x);
  cudaGetLastError();
  return omp_get_wtime() - start; // default: unsynchronized-timing
}

double seconds() {
  timeval now;
  gettimeofday(&now, nullptr);
  return now.tv_sec + now.tv_usec * 1e-6;
}
void launch(float *x) { work<<<1, 32>>>(x); }
double withWrappers(float *x) {
  const double start = seconds();
  launch(x);
  return seconds() - start; // default: unsynchronized-timing
}

long waitsTooLate(float *x) {
  timespec start, stop;
  clock_gettime(CLOCK_MONOTONIC, &start);
  work<<<1, 32>>>(x);
  clock_gettime(CLOCK_MONOTONIC, &stop); // default: unsynchronized-timing
  cudaDeviceSynchronize();
  return stop.tv_nsec - start.tv_nsec;
}

#define CHECKED(call) do { if ((call) != cudaSuccess) return 0; } while (0)
double waitsInMacro(float *x) {
  const double start = seconds();
  work<<<1, 32>>>(x);
  CHECKED(cudaDeviceSynchronize());
  return seconds() - start;
}

void fetch(float *to, const float *from) { cudaMemcpy(to, from, 4, cudaMemcpyDeviceToHost); }
double copiesInHelper(float *x, float *host) {
  const double start = seconds();
  work<<<1, 32>>>(x);
  fetch(host, x);
  return seconds() - start;
}

double callsTheUnknown(float *x) {
  const double start = seconds();
  work<<<1, 32>>>(x);
  unknown();
  return seconds() - start;
}

double waitsOnEvent(float *x, cudaEvent_t done) {
  const double start = seconds();
  work<<<1, 32>>>(x);
  cudaEventRecord(done);
  cudaEventSynchronize(done);
  return seconds() - start;
}

double launchesBeforeTheInterval(float *x) {
  work<<<1, 32>>>(x);
  const double start = seconds();
  return seconds() - start;
}

auto pastCallsThatReturnAtOnce(float *x, cudaStream_t stream, cudaEvent_t event) {
  const auto start = Clock::now();
  work<<<1, 32, 0, stream>>>(x);
  cudaEventRecord(event, stream);
  cudaMemcpy(x, x + 32, 128, cudaMemcpyDeviceToDevice);
  if (cudaStreamDestroy(stream)) fprintf(stderr, "failed");
  return Clock::now() - start; // default: unsynchronized-timing
}

struct Solver {
  virtual void sweep() = 0;
  void solve() { sweep(); }
};
struct Hasty : Solver {
  float *x;
  void sweep() override { work<<<1, 32>>>(x); }
};
auto knownClass() {
  Solver *solver = new Hasty;
  const auto start = Clock::now();
  solver->solve();
  return Clock::now() - start; // default: unsynchronized-timing
}
auto unknownClass(Solver &solver) {
  const auto start = Clock::now();
  solver.solve();
  return Clock::now() - start;
}

long betweenIntervals(float *x) {
  long total = 0, first = clock();
  total += clock() - first;
  work<<<1, 32>>>(x);
  long second = clock();
  total += clock() - second;
  return total;
}

auto since(Clock::time_point start) { return Clock::now() - start; }
auto withHelper(float *x) {
  const auto start = Clock::now();
  work<<<1, 32>>>(x);
  return since(start); // default: unsynchronized-timing
}

struct Scoped {
  Clock::time_point start = Clock::now();
  ~Scoped() { printf("%ld", (Clock::now() - start).count()); }
};
void withScope(float *x) {
  Scoped timer; // default: unsynchronized-timing
  work<<<1, 32>>>(x);
}

__global__ void raises(volatile int *flag) { *flag = 1; }
long polled(volatile int *flag) {
  const clock_t start = clock();
  raises<<<1, 1>>>(flag);
  while (*flag == 0) {}
  return clock() - start;
}

long captured(volatile int *flag, cudaStream_t stream, cudaGraph_t *graph) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const clock_t start = clock();
  raises<<<1, 1, 0, stream>>>(flag);
  const clock_t stop = clock();
  cudaStreamEndCapture(stream, graph);
  return stop - start;
}
