"""Simulates small MPI runs, and writes them as Pajé traces with clocks that disagree."""
import random

from harness import paje, write

LATENCY = 3_000  # all times are nanoseconds
OVERHEAD = 400
WORK = 1_000_000


class Run:
    def __init__(self, n_ranks, seed):
        self.random = random.Random(seed)
        self.ranks = range(n_ranks)
        self.now = [10**10] * n_ranks
        self.calls = [[] for _ in self.ranks]  # (name, begin, end)
        self.links = []  # (sender, sent, receiver, received)

    def call(self, rank, name, end):
        self.calls[rank].append((name, self.now[rank], end))
        self.now[rank] = end + 200

    def arrival(self, time):
        return time + LATENCY + int(self.random.expovariate(1 / 300))

    def compute(self, ranks=None):
        """Rank 2 takes three times as long."""
        for rank in self.ranks if ranks is None else ranks:
            length = WORK * self.random.uniform(0.9, 1.1) * (3 if rank == 2 else 1)
            self.call(rank, "compute", self.now[rank] + int(length))

    def send(self, rank):
        self.call(rank, "MPI_Send", self.now[rank] + OVERHEAD)
        return rank, self.now[rank] - 500

    def receive(self, rank, *messages):
        end = max(self.now[rank] + OVERHEAD, *(self.arrival(sent) for _, sent in messages))
        self.links += [(*message, rank, end - 100) for message in messages]
        self.call(rank, "MPI_Recv" if len(messages) == 1 else "MPI_Waitall", end)

    def shift(self, step):
        sent = [self.send(rank) for rank in self.ranks]
        for rank in self.ranks:
            self.receive(rank, sent[(rank - step) % len(sent)])

    def ring(self):
        self.compute()
        self.shift(1)

    def halo(self):
        self.ring()
        self.shift(-1)

    def waitall(self):
        self.compute()
        sent = [(self.send(rank), self.send(rank)) for rank in self.ranks]
        for rank in self.ranks:
            self.receive(rank, sent[rank - 1][0], sent[(rank + 1) % len(sent)][1])

    def allreduce(self):
        self.compute()
        last = max(self.now)
        for rank in self.ranks:
            self.call(rank, "MPI_Allreduce", self.arrival(last))

    def mixed(self):
        self.waitall()
        self.allreduce()

    def pipeline(self):
        """The first stage is the slowest, so that all others wait."""
        self.now[0] += 4 * WORK
        message = self.send(0)
        for rank in self.ranks[1:]:
            self.receive(rank, message)
            self.compute([rank])
            if rank != self.ranks[-1]:
                message = self.send(rank)

    def farm(self):
        for rank in self.ranks[1:]:
            self.receive(rank, self.send(0))
        self.compute(self.ranks[1:])
        for rank in self.ranks[1:]:
            self.receive(0, self.send(rank))

    def write(self, path, clock=lambda rank, time: time):
        """`clock` must never run backwards."""
        def stamp(rank, time):
            return "{}.{:09}".format(*divmod(round(clock(rank, time)), 10**9))

        names = ["a", "b"] + [f"r{rank}" for rank in self.ranks[2:]]
        lines = [f"CreateContainer 0 r{rank} R n1 rank-{rank}" for rank in self.ranks[2:]]
        records = []
        for rank, calls in enumerate(self.calls):
            for name, begin, end in calls:
                records += [(begin, f"PushState {stamp(rank, begin)} S {names[rank]} {name}"),
                            (end, f"PopState {stamp(rank, end)} S {names[rank]}")]
        for key, (sender, sent, receiver, received) in enumerate(self.links):
            records += [
                (sent, f"StartLink {stamp(sender, sent)} L 0 m {names[sender]} k{key}"),
                (received, f"EndLink {stamp(receiver, received)} L 0 m {names[receiver]} k{key}")]
        return write(path, paje("\n".join(lines + [line for _, line in sorted(records)])))


def simulate(pattern, n_ranks, n_steps, seed):
    run = Run(n_ranks, seed)
    for _ in range(n_steps):
        getattr(run, pattern)()
    return run
