#include "schedule/served_by.hpp"

namespace a2ascope {

std::string name_of(ServedBy server) {
    using enum Algorithm::Family;
    if (server >= ServedBy::bruck) {
        const std::uint32_t above_bruck =
            static_cast<std::uint32_t>(server) - static_cast<std::uint32_t>(ServedBy::bruck);
        return Algorithm::with_radix(above_bruck + 2).name();
    }
    for (const Algorithm::Family family : {spread_out, pairwise, sparse, shared}) {
        if (served_by(Algorithm{family}) == server) return Algorithm{family}.name();
    }
    return server == ServedBy::library ? "library" : "";
}

}  // namespace a2ascope
