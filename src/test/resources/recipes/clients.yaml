# For each recipe, the shell commands of its client. HOST is a pod's address, and N the number to write.
etcd:
  prepare: "true"
  # A client of etcd is given all members, and uses one that answers. Given one that has stopped, it would wait out its timeout.
  write: etcdctl --endpoints etcd-0.etcd:2379,etcd-1.etcd:2379,etcd-2.etcd:2379 --dial-timeout 1s --command-timeout 2s put k$N $N
  read: etcdctl --endpoints $HOST:2379 get --prefix k --print-value-only
  leads: etcdctl --endpoints $HOST:2379 endpoint status | cut -d, -f5 | grep true
  epoch: etcdctl --endpoints $HOST:2379 endpoint status | cut -d, -f7
  members: etcdctl --endpoints $HOST:2379 member list | cut -d, -f3
redis:
  prepare: "true"
  write: timeout 2 redis-cli -h $HOST sadd numbers $N | grep -x '[01]'
  read: redis-cli -h $HOST smembers numbers
  leads: redis-cli -h $HOST role | grep -x master
  epoch: redis-cli -h $HOST -p 26379 sentinel master main | grep -A1 -x config-epoch | tail -1
postgres:
  prepare: psql -h $HOST -c 'create table if not exists numbers (n int)'
  write: timeout 2 psql -h $HOST -c "insert into numbers values ($N)"
  read: psql -h $HOST -At -c 'select n from numbers'
  leads: psql -h $HOST -At -c 'select pg_is_in_recovery()' | grep -x f
  epoch: psql -h $HOST -At -c "select ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int"
