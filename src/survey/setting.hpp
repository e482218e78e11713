#pragma once

#include "analysis/hosts.hpp"
#include "survey/survey.hpp"

namespace a2ascope {

/// A survey with no measurements yet: the job's nodes, and this rank's machine and MPI settings.
Survey begin_survey(const HostMap& hosts, const std::string& library);

/// Those of `NAME=value` that tune an MPI library. A survey is for publishing, so keys and folders are left out.
std::vector<SurveySetting> mpi_settings(const std::vector<std::string>& environment);

}  // namespace a2ascope
