"""In each sample, the lines that start with `>` are the definition."""

import pytest

from tests.material.scope.asking import ask, holding, ranges

SAMPLES = {
    ("a.py", "Job.retry"): '''
 class Other:
     def retry(self): ...
 class Job:
     """Call it so:
     def retry(self):
     """
>    # Backs off.
>    @limit(
>        times=3,
>    )
>    async def retry(
>        self,
>    ) -> None:
>        query = """
>select 1
>"""
>
>        return query

     # The next one.
     def stop(self): ...
''',
    ("a.py", "LIMITS"): """
 use(LIMITS)
>LIMITS: dict = {
>    "a": ")",
>}
 OTHER = 1
""",
    ("jobs/queue.py", "queue.push"): """
 class Stack:
     def push(self): ...
>def push(job):
>    pass
""",
    ("a.ts", "Job.retry"): """
 export class Job {
   run() {
     retry(1);
   }
>  /**
>   * Backs off.
>   */
>  @Logged()
>  private async retry<T>(
>    times: number,
>  ): Promise<T> {
>    return `}
>`;
>  }
   stop() {}
 }
""",
    ("b.ts", "retry"): """
 export function retry(run: () => void): void;
>export function retry(run: any, times = 1) {
>  run();
>}
""",
    ("a.js", "retry"): """
 import { wait } from "./wait";
>export const retry = async (job) => {
>  job.split(/[{]/);
>};
 retry(1);
""",
    ("a.go", "Job.Retry"): """
 func (o Other) Retry() {}

>// Retry backs off.
>func (j *Job) Retry() error {
>again:
>\tgoto again
>}
""",
    ("a.go", "MaxTries"): """
 const (
>\tMaxTries = 3
 \tOther    = 4
 )
""",
    ("a.rs", "Job::retry"): """
 impl<'a> Run for Job<'a> {
>    /// Backs off.
>    #[inline]
>    pub(crate) async fn retry<T>(&'a self) -> T
>    where
>        T: Default,
>    {
>        '}'
>    }
 }
""",
    ("A.java", "Job#retry"): """
 class Job {
     void run() {
         int tries = retry(1);
         return retry(2);
     }
>    @Override
>    public <T> Map<String, T> retry(int times)
>            throws IOException {
>        return null;
>    }
 }
""",
    ("A.java", "MAX_TRIES"): """
 class Job {
>    private static final int MAX_TRIES = 3;
     int other;
 }
""",
    ("a.kt", "retry"): """
>@JvmStatic
>suspend fun <T> Job.retry(times: Int) =
>    run { times }
 fun stop() {}
""",
    ("A.cs", "Job.Retry"): """
 public class Job
 {
>    /// <summary>Backs off.</summary>
>    [Obsolete]
>    public async Task<int> Retry(int times)
>    {
>        return 1;
>    }
 }
""",
    ("a.c", "retry"): """
 static int retry(struct job *job);

>/* Backs off. */
>static int
>retry(struct job *job)
>{
>#ifdef FAST
>    return 1;
>#endif
>}
""",
    ("a.h", "job_t"): """
 #define TRIES 3
>typedef struct {
>    int tries;
>} job_t;
 int other;
""",
    ("a.h", "TWICE"): """
>#define TWICE(x) \\
>    (2 * (x))
     int other;
""",
    ("a.cpp", "Job::retry"): """
 void Other::retry() {}
>template <class T>
>std::vector<T> Job::retry(int times) const {
>  return {};
>}
""",
    ("a.rb", "Job#retry?"): """
 class Job
>  # Backs off.
>  def self.retry?(times)
>    run
>  rescue Timeout
>    false
>  end
   def stop; end
 end
""",
    ("a.php", "App\\Job::retry"): """
 class Job
 {
>    #[Pure]
>    public static function retry(int $times): bool
>    {
>        return '}';
>    }
 }
""",
    ("a.swift", "Job.retry()"): """
 extension Job {
>    @discardableResult
>    public func retry(after: Int) async throws -> Bool {
>        true
>    }
 }
""",
    ("bin/deploy", "retry"): """
 #!/bin/sh
># Backs off.
>retry() {
>  cat <<EOF
>}
>EOF
>  case $1 in a) ;; esac
>}
 retry 1
""",
    ("a.sql", "jobs"): """
>-- One row a job.
>CREATE TABLE IF NOT EXISTS public."Jobs" (
>  note text DEFAULT ';'
>);
>CREATE INDEX by_note ON jobs (note);
 CREATE TABLE runs (job int REFERENCES jobs (id));
""",
    ("a.sql", "retry"): """
>create or replace function retry() returns void as $$
>begin
>  update jobs set tries = 1;
>end;
>$$ language plpgsql;
 select 1;
""",
}


@pytest.mark.parametrize(("path", "name"), SAMPLES)
def test_a_whole_definition(path, name):
    rows = SAMPLES[path, name].strip("\n").split("\n")
    marked = [number for number, row in enumerate(rows, 1) if row.startswith(">")]
    found = ask(holding({path: "".join(f"{row[1:]}\n" for row in rows)}), "define", name)
    assert ranges(found) == {path: [(marked[0], marked[-1])]}
    assert "None was found" not in found.note


def test_source_is_shown_and_other_definitions_are_named():
    library = holding(
        {"tests/test_a.py": "def retry(): ...\n", "b.py": "def run():\n    retry = 1\n", "z.py": "def retry(): ...\n"}
    )
    found = ask(library, "define", "retry")
    assert list(ranges(found)) == ["z.py"]
    assert found.note.endswith("Not shown: b.py, lines 2-2.\nNot shown: tests/test_a.py, lines 1-1.")


def test_a_method_of_another_class_is_not_passed_off_as_the_one_asked_for():
    found = ask(
        holding({"a.py": "class Base:\n    def retry(self): ...\nclass Job(Base): ...\n"}), "define", "Job.retry"
    )
    assert found.note.startswith("None was found in that class or module.") and ranges(found) == {"a.py": [(2, 2)]}


def test_a_long_definition_says_where_it_ends():
    found = ask(holding({"a.py": "class Job:\n" + "    x = 1\n" * 299 + "y = 2\n"}), "define", "Job")
    assert ranges(found) == {"a.py": [(1, 200)]} and "read lines 201-300" in found.note


@pytest.mark.parametrize("fixture", ["tests/a.py", "pkg/testutil/a.py", "pkg/mock_a.py", "examples/a.py"])
def test_a_field_in_the_source_comes_before_a_fixture(fixture):
    files = holding({fixture: "def timeout(): ...\n", "z.py": "class Job:\n    timeout = 5\n"})
    assert list(ranges(ask(files, "define", "timeout"))) == ["z.py"]


def test_a_rust_test_module_is_a_fixture():
    files = holding({"a.rs": "mod tests {\n    struct Job;\n}\n", "z.rs": "struct Job;\n"})
    assert list(ranges(ask(files, "define", "Job"))) == ["z.rs"]


def test_in_an_unknown_language_there_are_search_hits_and_they_are_called_that():
    uses = "".join(f'module "m{number}" {{\n  region = var.region\n}}\n' for number in range(3))
    found = ask(
        holding({"main.tf": uses, "variables.tf": 'variable "region" {\n  default = "north"\n}\n'}), "define", "region"
    )
    assert "search hits" in found.note and "definitions" not in found.note
    assert ranges(found)["variables.tf"] == [(1, 3)]


def test_a_migration_hides_no_other_file():
    migration, schema = "prisma/migrations/20240101_init/migration.sql", "prisma/schema.prisma"
    texts = {migration: 'CREATE TABLE "User" (id int);\n', schema: "model User {\n  id Int\n}\n", "a.ts": "f(User)\n"}
    found = ask(holding(texts), "define", "User")
    assert set(ranges(found)) == {migration, schema}
    assert all(words in found.note for words in ("is a migration", "Search hits", "also in: a.ts"))
