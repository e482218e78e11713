// The readers whose input is the text itself.

#include <sstream>

#include "check/suppressions.hpp"
#include "convert/matrix_market_reader.hpp"
#include "exchange/table.hpp"
#include "inputs.hpp"
#include "placement/launch/allocation.hpp"
#include "readers.hpp"
#include "survey/survey_json.hpp"
#include "tune/explain.hpp"

namespace a2ascope::fuzz {
namespace {

void read_matrix(std::string_view text) {
    constexpr std::uint32_t ranks = 3;
    const WorldMatrix matrix = read_matrix_market(name_of(file_holding(text)), ranks, 8);
    require(matrix.rows.size() == ranks, "a row is missing");
    for (const std::string& row : matrix.rows) require(row_extent(row) <= ranks, "a row is too long");
}

Inputs matrix_seeds() {
    return {"%%MatrixMarket matrix coordinate integer general\n% bytes\n3 3 2\n1 2 4096\n3 1 1.5e+03\n",
            "%%MatrixMarket matrix coordinate pattern symmetric\r\n3 3 1\r\n2 1\r\n",
            "%%MatrixMarket matrix array real symmetric\n3 3\n1\n2\n0\n4\n5\n6\n"};
}

void read_host_lines(std::string_view text) {
    for (const AllocatedHost& host : parse_host_file(text, "hosts").hosts) {
        require(!host.name.empty() && host.slots <= max_ranks, "a host is impossible");
    }
}

Inputs host_file_seeds() {
    return {"a slots=4 max_slots=8 # first\nb.site:2 binding=user:0,1\nme@10.0.0.1 3\n",
            "n[01-03,7]x[1-2]\r\nc\r\nc\r\n", "a,4\nb,2\n"};
}

void read_slurm_variables(std::string_view lines) {
    slurm_allocation([&](const char* name) {
        const std::size_t start = lines.find(name + std::string("="));
        if (start == std::string_view::npos) return std::string();
        const std::string_view line = lines.substr(start, lines.find('\n', start) - start);
        return std::string(line.substr(line.find('=') + 1));
    });
}

Inputs slurm_seeds() {
    return {"SLURM_JOB_NODELIST=n[08-10],gpu1\nSLURM_TASKS_PER_NODE=2(x3),1\nSLURM_JOB_CPUS_PER_NODE=40(x4)\n"};
}

void explain_rules_file(std::string_view text) {
    const tune::Explanation explanation = tune::explain_rules(text);
    std::ostringstream json;
    tune::write_json_explanation(json, explanation);
    tune::text_explanation(explanation, {});
    if (!explanation.loads) throw Error("Open MPI would drop it");
}

Inputs rules_seeds() {
    return {"2 # collectives\n3\n2\n8\n2\n0 3 0 0\n2048 2 0 0\n64\n1\n0 1 0 0\n4\n1\n1\n1\n0 2 0 0\n"};
}

void read_algorithm_table(std::string_view text) {
    const exchange::Table table = exchange::parse_table(text, "table");
    try {  // This is how it reaches the ranks.
        require(exchange::parse_table(exchange::format_table(table), "copy") == table, "a table changes on its way");
    } catch (const Error& error) {
        require(false, error.what());
    }
}

Inputs table_seeds() {
    return {
        "operation ranks nodes block_bytes algorithm\nalltoall 2-128 1 0-32K shared # near\n"
        "alltoallv 64+ 2+ 0-512 radix:8\nany any 2+ 513+ library\n"};
}

void read_survey_text(std::string_view text) {
    json_survey(read_survey(name_of(file_holding(text))));
}

Inputs survey_seeds() {
    Survey survey;
    survey.nodes = {{"a", 2}, {"b", 2}};
    survey.curves = {{"latency", "between_nodes", "one_pair", 2, {{8, 1, {3, 900, 1000, 2000}}}}};
    survey.findings = {{"slow-link", "latency", {"a"}, {"b"}, "It is slow."}};
    survey.map = {8, {{0, 1000}, {1000, 0}}, {{0, 5}, {6, 0}}};
    return {json_survey(survey)};
}

void read_suppressions(std::string_view text) {
    const CheckFinding finding{FindingKind::deadlock, "", {{{0}, "", {{"app", "", 0, "main", "src/app.c", 12}}}}};
    check::Suppressions::parse(text).covers(finding);
}

Inputs suppression_seeds() {
    return {"leaked-group, app.c:12,type-mismatch@src/app.c:40\n"};
}

}  // namespace

std::vector<Reader> text_readers() {
    return {{"matrix-market", read_matrix, matrix_seeds},           {"host-file", read_host_lines, host_file_seeds},
            {"slurm", read_slurm_variables, slurm_seeds},           {"rules", explain_rules_file, rules_seeds},
            {"algorithm-table", read_algorithm_table, table_seeds}, {"survey", read_survey_text, survey_seeds},
            {"suppressions", read_suppressions, suppression_seeds}};
}

}  // namespace a2ascope::fuzz
