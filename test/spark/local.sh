#!/usr/bin/env bash
# A Spark Thrift server on loopback, for the tests and benchmarks. Needs Java 17, and micromamba to install Spark.
#   local.sh start            starts it with an empty warehouse, and prints its URL
#   local.sh stop             stops it, and deletes its warehouse
#   local.sh run COMMAND...   starts it, runs COMMAND with its URL in COSTC_SPARK_URL, and stops it
set -euo pipefail

port=${COSTC_SPARK_PORT:-10015}
heap=${COSTC_SPARK_HEAP:-1g}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/costc
state=$cache/spark-$port
url=hive2://127.0.0.1:$port/default

fail() {
  echo "$0: $*" >&2
  exit 1
}

listening() { (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; }

# A saved process id may have passed to another program since.
running() { [ -f "$state/pid" ] && ps -ww -o args= -p "$(cat "$state/pid")" | grep -F "$state" >/dev/null; }

start() {
  command -v java >/dev/null || fail "Spark needs Java 17: apt install openjdk-17-jre-headless"
  if running || listening; then fail "port $port is in use: run '$0 stop', or set COSTC_SPARK_PORT"; fi
  export SPARK_HOME=$cache/spark/pyspark SPARK_LOCAL_IP=127.0.0.1
  if [ ! -x "$SPARK_HOME/bin/spark-submit" ]; then
    command -v micromamba >/dev/null || fail "micromamba is needed to install Spark"
    micromamba create -q -y -p "$cache/spark" -c conda-forge --no-deps pyspark=4.1.2 >&2
  fi
  rm -rf "$state"
  mkdir -p "$state"
  (
    cd "$state"
    # It has no authentication, and by default it listens on every interface.
    nohup "$SPARK_HOME/bin/spark-submit" --master 'local[2]' --driver-memory "$heap" \
      --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
      --conf spark.ui.enabled=false --conf spark.sql.shuffle.partitions=2 \
      --conf "spark.sql.warehouse.dir=$state/warehouse" --conf "spark.local.dir=$state/local" \
      --class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 spark-internal \
      --hiveconf hive.server2.thrift.bind.host=127.0.0.1 --hiveconf "hive.server2.thrift.port=$port" \
      --hiveconf hive.server2.webui.port=0 </dev/null >log 2>&1 &
    echo $! >pid
  )
  for _ in $(seq 300); do
    sleep 1
    if listening; then return; fi
    running || break
  done
  tail -n 20 "$state/log" >&2
  stop
  fail "Spark did not start"
}

stop() {
  if running; then
    kill -KILL "$(cat "$state/pid")"
    # The port stays open for a moment after the process has gone from ps.
    while running || listening; do sleep 0.2; done
  fi
  rm -rf "$state"
}

case ${1:-} in
  start) start; echo "$url" ;;
  stop) stop ;;
  run)
    start
    trap stop EXIT
    COSTC_SPARK_URL=$url "${@:2}"
    ;;
  *) fail "usage: start | stop | run COMMAND..." ;;
esac
