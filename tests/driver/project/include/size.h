#define SIZE 100
