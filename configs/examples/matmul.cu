/* A tiled matrix product whose shape is set by macros, for `sweepbench tune matmul.json`.
 * Each block stages DEPTH columns of A and rows of B in shared memory, and each of its
 * BLOCK_X by BLOCK_Y threads computes ROWS by COLUMNS elements of the product. */
#include <cstdio>
#include <cstdlib>

constexpr int TILE_ROWS = BLOCK_Y * ROWS, TILE_COLUMNS = BLOCK_X * COLUMNS;
constexpr int THREADS = BLOCK_X * BLOCK_Y;

__global__ void __launch_bounds__(THREADS)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *product, int n) {
    __shared__ float a_tile[DEPTH][TILE_ROWS + PADDING], b_tile[DEPTH][TILE_COLUMNS];
    int top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLUMNS;
    int thread = threadIdx.y * BLOCK_X + threadIdx.x;
    float sums[ROWS][COLUMNS] = {};
    for (int start = 0; start < n; start += DEPTH) {
        for (int i = thread; i < TILE_ROWS * DEPTH; i += THREADS)
            a_tile[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
        for (int i = thread; i < DEPTH * TILE_COLUMNS; i += THREADS)
            b_tile[i / TILE_COLUMNS][i % TILE_COLUMNS] =
                b[(start + i / TILE_COLUMNS) * n + left + i % TILE_COLUMNS];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
            for (int row = 0; row < ROWS; row++)
                for (int column = 0; column < COLUMNS; column++)
                    sums[row][column] += a_tile[k][threadIdx.y * ROWS + row] *
                                         b_tile[k][column * BLOCK_X + threadIdx.x];
        __syncthreads();
    }
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            product[(top + threadIdx.y * ROWS + row) * n + left + column * BLOCK_X + threadIdx.x] =
                sums[row][column];
}

/* Small whole numbers keep every sum exact, so all tunings must give the same checksum. */
__global__ void fill(float *matrix, unsigned seed) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    matrix[i] = (i + seed) * 2654435761u >> 29;
}

__device__ unsigned long long checksum;

/* A thread hashes one column. Copying the product to the host would add a tenth to every try. */
__global__ void add_to_checksum(const float *product, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long hash = 0;
    for (int row = 0; row < n; row++)
        hash = hash * 31 + (unsigned)product[row * n + column];
    atomicAdd(&checksum, hash * (2 * column + 1));
}

static void check(cudaError_t status) {
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ? 77 : 1);
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n <= 0 || n > 32768 || n % TILE_ROWS || n % TILE_COLUMNS || n % DEPTH) {
        fprintf(stderr, "usage: matmul N, where N is a multiple of the tile, up to 32768\n");
        return 2;
    }
    size_t bytes = sizeof(float) * n * n;
    float *a, *b, *product, milliseconds;
    check(cudaMalloc(&a, bytes));
    check(cudaMalloc(&b, bytes));
    check(cudaMalloc(&product, bytes));
    fill<<<n * n / DEPTH, DEPTH>>>(a, 1);
    fill<<<n * n / DEPTH, DEPTH>>>(b, 2);

    cudaEvent_t began, ended;
    check(cudaEventCreate(&began));
    check(cudaEventCreate(&ended));
    dim3 blocks(n / TILE_COLUMNS, n / TILE_ROWS), threads(BLOCK_X, BLOCK_Y);
    multiply<<<blocks, threads>>>(a, b, product, n); /* This one loads the code. */
    check(cudaEventRecord(began));
    multiply<<<blocks, threads>>>(a, b, product, n);
    check(cudaGetLastError());
    check(cudaEventRecord(ended));
    check(cudaEventSynchronize(ended));
    check(cudaEventElapsedTime(&milliseconds, began, ended));

    unsigned long long answer;
    add_to_checksum<<<n / DEPTH, DEPTH>>>(product, n);
    check(cudaGetLastError());
    check(cudaMemcpyFromSymbol(&answer, checksum, sizeof answer));
    printf("sweepbench: kernel_s=%.9f checksum=%llx\n", milliseconds / 1e3, answer);
}
