#include "convert/import/import.hpp"

#include <memory>

#include "analysis/text.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "convert/import/file_names.hpp"
#include "convert/output.hpp"
#include "store/time_grid.hpp"

namespace a2ascope {
namespace {

struct ImportArguments {
    std::string folder;
    std::string output;
    std::string precision = "exact";
    std::vector<std::uint64_t> jobs;
    bool force = false;
};

void refuse_to_overwrite(const ImportArguments& arguments) {
    std::error_code missing;
    if (!arguments.force && std::filesystem::is_regular_file(arguments.output, missing)) {
        throw Error(arguments.output + " exists; --force replaces it");
    }
    for (const importing::RawFile& file : importing::list_raw_files(arguments.folder)) {
        if (std::filesystem::equivalent(file.path, arguments.output, missing)) {
            throw Error(arguments.output + " is one of the files to import; choose another name");
        }
    }
}

void import_to_file(const ImportArguments& arguments) {
    const ImportOptions options{parse_precision(arguments.precision), arguments.jobs};
    refuse_to_overwrite(arguments);
    // Without a name until it is whole, so that an interrupted import leaves nothing behind.
    const File profile = File::temporary(std::filesystem::temp_directory_path());
    const auto import = [&] { return import_folder(arguments.folder, profile, options); };
    for (const std::string& note : with_progress("Importing", import)) print_message("note: " + printable(note));

    Output out(arguments.output, profile.path(), OtherProfile::replace);
    std::vector<char> chunk(std::size_t{1} << 18);
    for (std::uint64_t offset = 0; offset < profile.size(); offset += chunk.size()) {
        out.text({chunk.data(), profile.read_at(offset, chunk)});
    }
    refuse_to_overwrite(arguments);
    out.commit();
}

}  // namespace

void add_import_command(CLI::App& app) {
    const auto arguments = std::make_shared<ImportArguments>();
    CLI::App& command = *app.add_subcommand("import", "Make a profile from collective_profiler's output");
    command.add_option("DIR", arguments->folder, "The folder with its count, time, location and backtrace files")
        ->required();
    command.add_option("-o,--output", arguments->output, "The profile to write")->type_name("PATH")->required();
    command.add_option("--precision", arguments->precision, "Of each call's times: exact (default), or 0.01% to 10%")
        ->type_name("PERCENT");
    command.add_option("--job", arguments->jobs, "Use this job's times (default: the latest job's); may be repeated")
        ->type_name("ID")
        ->allow_extra_args(false);
    command.add_flag("--force", arguments->force, "Replace the profile if it exists");
    command.footer(
        "Other commands read such a folder as it is; this makes a small file to keep or copy.\n\n"
        "Example:\n  a2ascope import wrf-traces -o wrf.a2a");
    command.callback([arguments] { import_to_file(*arguments); });
}

}  // namespace a2ascope
