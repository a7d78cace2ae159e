// Prices options on a binomial lattice, with mistakes for warplint to find.

__global__ void rollBack(float *workspace, float *price, int steps) {
  const int option = blockIdx.x * blockDim.x + threadIdx.x;
  float *nodes = workspace + (steps + 1) * option;
  for (int i = 0; i <= steps; ++i)
    nodes[i] = fmaxf(price[option] - i, 0);
  for (int t = steps; t > 0; --t)
    for (int i = 0; i < t; ++i)
      nodes[i] = 0.5f * (nodes[i] + nodes[i + 1]);
  price[option] = nodes[0];
}

__global__ void timeLoads(const float *price, int count) {
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    sum += price[i];
}

__global__ void discount(float *price, int years) {
  const int option = blockIdx.x * blockDim.x + threadIdx.x;
  float value = price[option];
  for (int year = 0; year < years; ++year)
    value = value * 0.97 + 0.01;
  price[option] = value;
}

__global__ void addFee(float *price) {
  price[blockIdx.x * blockDim.x + threadIdx.x] += 0.01;
}

void run(float *price, int options, int steps) {
  float *workspace;
  cudaMalloc(&workspace, sizeof(float) * (steps + 1) * options);
  rollBack<<<options / 256, 256>>>(workspace, price, steps);
  discount<<<options / 256, 256>>>(price, 30);
  addFee<<<options / 256, 256>>>(price);
  timeLoads<<<1, 256>>>(price, options);
  cudaFree(workspace);
}
