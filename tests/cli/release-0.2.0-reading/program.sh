#!/bin/sh
echo "sum 5a"
seq 400
echo "sum $1"
