#nullable enable
using System;

namespace Tickwright
{
    /// <summary>A call that failed. A command that is refused throws nothing: its outcome says so.</summary>
    public sealed class TickwrightException : Exception
    {
        internal TickwrightException(Status status, string message, string details, Exception? thrown)
            : base(message, thrown)
        {
            Status = status;
            Details = details;
        }

        /// <summary>Its kind.</summary>
        public Status Status { get; }

        /// <summary>A JSON object, with what the status says that it has.</summary>
        public string Details { get; }
    }
}
